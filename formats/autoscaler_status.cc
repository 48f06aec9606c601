#include <plimsoll/base/input_error.h>
#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/formats/autoscaler_status.h>
#include <plimsoll/formats/read/json_values.h>
#include <plimsoll/formats/read/yaml_converter.h>

namespace plimsoll {
namespace {

// The number after "KEY=" in a line of the report; 0 if there is none.
int ReportedCount(std::string_view line, const std::string& key) {
  for (const char* before : {" ", "("}) {
    const std::size_t at = line.find(before + key + "=");
    if (at == std::string_view::npos) continue;
    const std::string_view rest = line.substr(at + key.size() + 2);
    return ParseInteger<int>(rest.substr(0, rest.find_first_of(" ,)"))).value_or(0);
  }
  return 0;
}

std::vector<GroupStatus> ParseStatusReport(std::string_view text) {
  std::vector<GroupStatus> groups;
  for (const std::string_view line : Split(text, "\n")) {
    const std::string_view label = Trim(line.substr(0, line.find(':')));
    const std::string_view value = Trim(line.substr(line.find(':') + 1));
    const std::string_view verdict = value.substr(0, value.find(' '));
    if (label == "Name") groups.push_back({std::string(value)});
    if (groups.empty()) continue;  // The block on the whole cluster.
    GroupStatus& group = groups.back();
    if (label == "Health") {
      group.healthy = verdict == "Healthy";
      group.min_size = ReportedCount(value, "minSize");
      group.max_size = ReportedCount(value, "maxSize");
      group.target = ReportedCount(value, "cloudProviderTarget");
      group.registered = ReportedCount(value, "registered");
    }
    if (label == "ScaleUp") group.scale_up = verdict;
    if (label == "ScaleDown") group.scale_down_candidates = ReportedCount(value, "candidates");
  }
  return groups;
}

std::vector<GroupStatus> ParseStatusYaml(const std::string& text) {
  Batch batch;
  simdjson::dom::parser parser;
  JsonObject document;
  if (!ConvertYaml(ByteSource::OfText(text))->Next(batch) ||
      parser.parse(batch.json).at(0).get(document) != simdjson::SUCCESS) {
    throw InputError("is not a status of the autoscaler's");
  }
  std::vector<GroupStatus> groups;
  JsonArray listed;
  if (document["nodeGroups"].get(listed) != simdjson::SUCCESS) return groups;
  for (const Json group : listed) {
    const auto count = [&](std::string_view path) {
      std::int64_t value = 0;
      if (group.at_pointer(path).get(value) != simdjson::SUCCESS) return 0;
      return std::in_range<int>(value) ? static_cast<int>(value) : -1;
    };
    groups.push_back({.name = std::string(TextAt(group, "name")),
                      .min_size = count("/health/minSize"),
                      .max_size = count("/health/maxSize"),
                      .target = count("/health/cloudProviderTarget"),
                      .registered = count("/health/nodeCounts/registered/total"),
                      .healthy = TextAt(group["health"], "status") != "Unhealthy",
                      .scale_up = std::string(TextAt(group["scaleUp"], "status")),
                      .scale_down_candidates = count("/scaleDown/candidates")});
  }
  return groups;
}

}  // namespace

std::vector<GroupStatus> ParseAutoscalerStatus(const std::string& text) {
  std::vector<GroupStatus> groups = Trim(text).starts_with("Cluster-autoscaler status")
                                        ? ParseStatusReport(text)
                                        : ParseStatusYaml(text);
  for (const GroupStatus& group : groups) {
    if (group.min_size < 0 || group.max_size < group.min_size || group.target < 0 ||
        std::cmp_greater(group.target, limits::kNodes)) {
      throw InputError("the sizes of " + Quoted(group.name) + " cannot be right");
    }
  }
  return groups;
}

}  // namespace plimsoll
