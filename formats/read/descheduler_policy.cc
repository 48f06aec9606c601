#include <string>

#include <fmt/core.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/cluster/kinds.h>
#include <plimsoll/formats/read/descheduler_policy.h>
#include <plimsoll/formats/read/yaml_converter.h>

namespace plimsoll {
namespace {

// Where the Helm chart and the project's own manifests put it.
constexpr std::string_view kUsualPolicyFile = "policy.yaml";

// The documents of `yaml` as a JSON array. A file that only mentions the kind need not be YAML.
std::string EmbeddedDocuments(std::string_view file, std::string_view yaml) {
  try {
    Batch batch;
    return ConvertYaml(ByteSource::OfText(std::string(yaml)))->Next(batch) ? batch.json : "[]";
  } catch (const InputError& error) {
    if (file != kUsualPolicyFile) return "[]";
    throw InputError(fmt::format("line {}: {}", error.line(), error.problem()));
  }
}

}  // namespace

void ForEachPolicyIn(JsonObject config_map, const std::function<void(JsonObject)>& take) {
  const std::string_view kind = InfoOf(Kind::kDeschedulerPolicy).name;
  JsonObject files;
  if (config_map["data"].get(files) != simdjson::SUCCESS) return;
  for (const auto file : files) {
    if (!file.value.is_string() || AsText(file.value).find(kind) == std::string_view::npos) {
      continue;
    }
    WithinField(fmt::format("data[{}]", file.key), [&] {
      simdjson::dom::parser parser;
      JsonArray documents;
      const std::string json = EmbeddedDocuments(file.key, AsText(file.value));
      if (parser.parse(json).get(documents) != simdjson::SUCCESS) return;
      for (const Json document : documents) {
        if (TextAt(document, "kind") == kind) take(AsObject(document));
      }
    });
  }
}

}  // namespace plimsoll
