#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/formats/priorities.h>
#include <plimsoll/formats/read/json_values.h>
#include <plimsoll/formats/read/yaml_converter.h>

namespace plimsoll {

std::map<int, std::vector<std::string>> ParsePriorities(std::string yaml) {
  Batch batch;
  simdjson::dom::parser parser;
  JsonObject document;
  if (!ConvertYaml(ByteSource::OfText(std::move(yaml)))->Next(batch) || batch.in_list ||
      parser.parse(batch.json).at(0).get(document) != simdjson::SUCCESS) {
    throw InputError("must be a map from priorities to lists of patterns");
  }
  std::map<int, std::vector<std::string>> priorities;
  for (const auto member : document) {
    const std::optional<int> priority = ParseInteger<int>(member.key);
    if (!priority) throw InputError(Quoted(member.key) + " is not a whole number");
    if (member.value.is_null()) continue;
    for (const Json pattern : WithinField(member.key, [&] { return AsArray(member.value); })) {
      priorities[*priority].push_back(ScalarText(pattern));
    }
  }
  return priorities;
}

}  // namespace plimsoll
