#include <map>
#include <set>

#include <fmt/core.h>
#include <simdjson.h>

#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/formats/read/batch.h>
#include <plimsoll/formats/read/yaml_events.h>
#include <plimsoll/formats/scalars.h>

namespace plimsoll {
namespace {

// YAML becomes JSON an object at a time, so that there is one decoder. libyaml leaves the types of
// scalars, aliases and merge keys to its caller.
class YamlConverter final : public BatchSource {
 public:
  explicit YamlConverter(ByteSource bytes) : events_(std::move(bytes)) {}

  bool Next(Batch& batch) override {
    batch.json = "[";
    if (!in_list_) TakeDocuments(batch);
    if (in_list_ && batch.element_lines.empty()) TakeItems(batch);
    batch.json += ']';
    return batch.in_list || !batch.element_lines.empty();
  }

 private:
  // A mapping whose members are being written.
  struct OpenMapping {
    std::size_t start = 0;
    std::vector<std::string> merged;  // The JSON of what its `<<` keys name.
  };

  static void Separate(std::string& out) {
    if (out.back() != '[' && out.back() != '{') out += ',';
  }

  void BeginElement(Batch& batch, long line) {
    Separate(batch.json);
    batch.element_lines.push_back(line);
  }

  // Stops at the start of a list's items, or when the batch is full.
  void TakeDocuments(Batch& batch) {
    while (batch.json.size() < Batch::kBytes && events_.type() != YAML_STREAM_END_EVENT) {
      if (events_.Advance() != YAML_DOCUMENT_START_EVENT) continue;
      anchors_.clear();
      events_.Advance();
      const long line = events_.line();
      std::string document;
      if (events_.type() == YAML_MAPPING_START_EVENT) {
        document = "{";
        OpenMapping mapping;
        in_list_ = AppendMembers(document, mapping, 0, /*stops_at_items=*/true);
      } else {
        in_list_ = is_bare_sequence_ = events_.type() == YAML_SEQUENCE_START_EVENT;
        if (!in_list_) AppendNode(document, 0);
      }
      if (in_list_) {
        list_ = {};
        if (!is_bare_sequence_) list_.Learn(document + "[]}", line);
        return;
      }
      BeginElement(batch, line);
      batch.json += document;
    }
  }

  void TakeItems(Batch& batch) {
    while (in_list_ && batch.json.size() < Batch::kBytes) {
      in_list_ = events_.Advance() != YAML_SEQUENCE_END_EVENT;
      if (!in_list_) break;
      BeginElement(batch, events_.line());
      AppendNode(batch.json, 1);
    }
    if (!in_list_ && !std::exchange(is_bare_sequence_, false)) {
      std::string rest = "{";
      OpenMapping mapping;
      AppendMembers(rest, mapping, 0, /*stops_at_items=*/false);
      list_.Learn(rest, events_.line());
    }
    batch.in_list = true;
    batch.list = list_;
    batch.ends_list = !in_list_;
  }

  // Writes the node that starts with the current event, and stops on its last event.
  void AppendNode(std::string& out, std::size_t depth) {
    if (depth > limits::kNesting) {
      events_.Fail(fmt::format("nested past the limit of {} levels", limits::kNesting));
    }
    if (out.size() > limits::kObjectBytes) {
      events_.Fail(
          fmt::format("an object is past the limit of {} MiB", limits::kObjectBytes >> 20));
    }
    if (events_.type() == YAML_ALIAS_EVENT) {
      AppendAlias(out);
      return;
    }
    const std::string anchor(events_.anchor());
    const std::size_t start = out.size();
    if (events_.type() == YAML_SCALAR_EVENT) {
      AppendScalar(out);
    } else if (events_.type() == YAML_SEQUENCE_START_EVENT) {
      out += '[';
      while (events_.Advance() != YAML_SEQUENCE_END_EVENT) {
        Separate(out);
        AppendNode(out, depth + 1);
      }
      out += ']';
    } else {
      out += '{';
      OpenMapping mapping{start};
      AppendMembers(out, mapping, depth, /*stops_at_items=*/false);
    }
    if (!anchor.empty()) anchors_[anchor] = Spend(out.substr(start));
  }

  void AppendScalar(std::string& out) {
    const auto resolved = events_.is_plain() ? ResolvePlainScalar(events_.text()) : std::nullopt;
    if (resolved) {
      out += *resolved;
    } else {
      AppendJsonString(out, events_.text());
    }
  }

  void AppendAlias(std::string& out) {
    const auto found = anchors_.find(std::string(events_.anchor()));
    if (found == anchors_.end()) {
      events_.Fail(
          fmt::format("malformed YAML: no anchor {} comes before", Quoted(events_.anchor())));
    }
    out += Spend(found->second);
  }

  // A few lines of aliases of aliases can stand for terabytes.
  std::string_view Spend(std::string_view copied) {
    copied_bytes_ += copied.size();
    if (copied_bytes_ > limits::kAliasBytes) {
      events_.Fail(fmt::format("anchors and aliases expand past the limit of {} MiB",
                               limits::kAliasBytes >> 20));
    }
    return copied;
  }

  // Writes members and the closing brace. If `stops_at_items` and a sequence under `items` comes,
  // returns true right after its key.
  bool AppendMembers(std::string& out, OpenMapping& mapping, std::size_t depth,
                     bool stops_at_items) {
    while (events_.Advance() != YAML_MAPPING_END_EVENT) {
      if (events_.type() != YAML_SCALAR_EVENT) {
        events_.Fail("a key is not a plain text; is this a template that has not been rendered?");
      }
      if (events_.text() == "<<" && events_.is_plain()) {
        events_.Advance();
        AppendNode(mapping.merged.emplace_back(), depth + 1);
        continue;
      }
      const bool may_stop = stops_at_items && events_.text() == "items";
      Separate(out);
      AppendJsonString(out, events_.text());
      out += ':';
      if (events_.Advance() == YAML_SEQUENCE_START_EVENT && may_stop) return true;
      AppendNode(out, depth + 1);
    }
    if (!mapping.merged.empty()) AppendMerged(out, mapping);
    out += '}';
    return false;
  }

  // A mapping's own keys win over merged ones, and earlier merged ones over later.
  void AppendMerged(std::string& out, const OpenMapping& mapping) {
    std::set<std::string> keys;
    const auto members_of = [&](simdjson::simdjson_result<simdjson::dom::element> value) {
      simdjson::dom::object members;
      if (value.get(members) != simdjson::SUCCESS)
        events_.Fail("malformed YAML: << takes mappings");
      return members;
    };
    const auto merge = [&](simdjson::dom::object members) {
      for (const auto [key, value] : members) {
        if (!keys.emplace(key).second) continue;
        Separate(out);
        AppendJsonString(out, key);
        out.append(":").append(simdjson::minify(value));
      }
    };
    for (const auto own : members_of(parser_.parse(out.substr(mapping.start) + "}")))
      keys.emplace(own.key);
    for (const std::string& json : mapping.merged) {
      const std::string sources = json.starts_with('[') ? json : "[" + json + "]";
      simdjson::dom::array array;
      if (parser_.parse(sources).get(array) != simdjson::SUCCESS) events_.Fail("nested too deeply");
      for (simdjson::dom::element source : array) merge(members_of(std::move(source)));
    }
  }

  YamlEvents events_;
  simdjson::dom::parser parser_;
  std::map<std::string, std::string> anchors_;
  std::size_t copied_bytes_ = 0;
  bool in_list_ = false;
  bool is_bare_sequence_ = false;
  ListType list_;
};

}  // namespace

std::unique_ptr<BatchSource> ConvertYaml(ByteSource bytes) {
  return std::make_unique<YamlConverter>(std::move(bytes));
}

}  // namespace plimsoll
