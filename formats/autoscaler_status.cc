#include <fmt/format.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/formats/autoscaler_status.h>
#include <plimsoll/formats/read/json_values.h>
#include <plimsoll/formats/read/yaml_converter.h>
#include <plimsoll/formats/scalars.h>

namespace plimsoll {
namespace {

constexpr std::string_view kReportHeading = "Cluster-autoscaler status";

// Reads Go's "2026-01-05 09:00:00.123 +0000 UTC", or RFC 3339. kNoTime for anything else.
Time TimeOfStatus(std::string_view text) try {
  const std::vector<std::string_view> words = Split(Trim(text), " ");
  if (words.size() < 3 || words[2].size() != 5) return ParseTime(Trim(text));
  return ParseTime(
      fmt::format("{}T{}{}:{}", words[0], words[1], words[2].substr(0, 3), words[2].substr(3)));
} catch (const InputError&) {
  return kNoTime;
}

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

AutoscalerStatus ParseStatusReport(std::string_view text) {
  AutoscalerStatus status;
  auto& [own, groups] = status;
  for (const std::string_view line : Split(text, "\n")) {
    const std::string_view label = Trim(line.substr(0, line.find(':')));
    const std::string_view value = Trim(line.substr(line.find(':') + 1));
    const std::string_view verdict = value.substr(0, value.find(' '));
    if (label == "Name") groups.push_back({std::string(value)});
    if (groups.empty()) {
      if (label.starts_with(kReportHeading) && line.find(" at ") != std::string_view::npos)
        own.written = TimeOfStatus(line.substr(line.find(" at ") + 4));
      if (label == "Initializing") own.initializing = true;
      if (label == "Health") own.cluster_is_healthy = verdict != "Unhealthy";
      continue;
    }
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
  return status;
}

AutoscalerStatus ParseStatusYaml(const std::string& text) {
  Batch batch;
  simdjson::dom::parser parser;
  JsonObject document;
  if (!ConvertYaml(ByteSource::OfText(text))->Next(batch) ||
      parser.parse(batch.json).at(0).get(document) != simdjson::SUCCESS) {
    throw InputError("is not a status of the autoscaler's");
  }
  AutoscalerStatus status{
      {.written = TimeOfStatus(TextAt(document, "time")),
       .initializing = TextAt(document, "autoscalerStatus") == "Initializing",
       .cluster_is_healthy = TextAt(document["clusterWide"]["health"], "status") != "Unhealthy"}};
  JsonArray listed;
  if (document["nodeGroups"].get(listed) != simdjson::SUCCESS) return status;
  for (const Json group : listed) {
    const auto count = [&](std::string_view path) {
      std::int64_t value = 0;
      if (group.at_pointer(path).get(value) != simdjson::SUCCESS) return 0;
      return std::in_range<int>(value) ? static_cast<int>(value) : -1;
    };
    status.groups.push_back(
        {.name = std::string(TextAt(group, "name")),
         .min_size = count("/health/minSize"),
         .max_size = count("/health/maxSize"),
         .target = count("/health/cloudProviderTarget"),
         .registered = count("/health/nodeCounts/registered/total"),
         .healthy = TextAt(group["health"], "status") != "Unhealthy",
         .scale_up = std::string(TextAt(group["scaleUp"], "status")),
         .scale_down_candidates = count("/scaleDown/candidates"),
         .error_code = std::string(TextAt(group["scaleUp"]["backoffInfo"], "errorCode"))});
  }
  return status;
}

AutoscalerStatus ParseEitherForm(const std::string& text) {
  return Trim(text).starts_with(kReportHeading) ? ParseStatusReport(text) : ParseStatusYaml(text);
}

std::string YamlOfOwnStatus(const OwnStatus& own) {
  return fmt::format("{}autoscalerStatus: {}\nclusterWide: {{health: {{status: {}}}}}\n",
                     own.written == kNoTime ? "" : "time: '" + FormatTime(own.written) + "'\n",
                     own.initializing ? "Initializing" : "Running",
                     own.cluster_is_healthy ? "Healthy" : "Unhealthy");
}

std::string YamlOfGroup(const GroupStatus& group) {
  return fmt::format(
      "- name: {}\n"
      "  health: {{status: {}, minSize: {}, maxSize: {}, cloudProviderTarget: {}, "
      "nodeCounts: {{registered: {{total: {}}}}}}}\n"
      "  scaleUp: {{status: {}, backoffInfo: {{errorCode: {}}}}}\n"
      "  scaleDown: {{candidates: {}}}\n",
      JsonString(group.name), group.healthy ? "Healthy" : "Unhealthy", group.min_size,
      group.max_size, group.target, group.registered, JsonString(group.scale_up),
      JsonString(group.error_code), group.scale_down_candidates);
}

}  // namespace

AutoscalerStatus ParseAutoscalerStatus(const std::string& text) {
  AutoscalerStatus status = ParseEitherForm(text);
  for (const GroupStatus& group : status.groups) {
    if (group.min_size < 0 || group.max_size < group.min_size || group.target < 0 ||
        std::cmp_greater(group.target, limits::kNodes)) {
      throw InputError("the sizes of " + Quoted(group.name) + " cannot be right");
    }
  }
  return status;
}

std::string RedactAutoscalerStatus(const std::string& text) try {
  const AutoscalerStatus status = ParseEitherForm(text);
  std::string yaml = YamlOfOwnStatus(status.own) + "nodeGroups:\n";
  for (const GroupStatus& group : status.groups) yaml += YamlOfGroup(group);
  return yaml;
} catch (const InputError&) {
  // This text does not parse as a status either, so reading the saved file gives a warning too.
  return "unreadable";
}

}  // namespace plimsoll
