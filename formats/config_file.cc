#include <algorithm>
#include <cstddef>
#include <utility>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/formats/config_file.h>
#include <plimsoll/formats/read/yaml_events.h>

namespace plimsoll {
namespace {

class ConfigReader {
 public:
  explicit ConfigReader(ByteSource bytes) : events_(std::move(bytes), {}) {}

  std::optional<std::vector<ConfigEntry>> Read() {
    while (events_.Advance() != YAML_STREAM_END_EVENT) {
      if (events_.type() != YAML_DOCUMENT_START_EVENT) continue;
      if (events_.Advance() == YAML_SCALAR_EVENT && events_.text().empty()) continue;
      if (events_.type() != YAML_MAPPING_START_EVENT) {
        events_.Fail("must be a map from flags to their values, as in catalog: prices.csv");
      }
      if (!ReadMap("")) return std::nullopt;
    }
    return std::move(entries_);
  }

 private:
  std::string Scalar() const {
    if (events_.type() != YAML_SCALAR_EVENT) {
      events_.Fail("a flag takes a value or a list of values, written as on the command line");
    }
    return std::string(Trim(events_.text()));
  }

  // Returns false at a key that only a Kubernetes object has.
  bool ReadMap(const std::string& command) {
    while (events_.Advance() != YAML_MAPPING_END_EVENT) {
      ConfigEntry entry{.command = command, .flag = Scalar(), .line = events_.line()};
      if (entry.flag == "apiVersion" || entry.flag == "kind" || entry.flag == "metadata")
        return false;
      if (events_.Advance() == YAML_MAPPING_START_EVENT && command.empty()) {
        if (!ReadMap(entry.flag)) return false;
        continue;
      }
      if (events_.type() != YAML_SEQUENCE_START_EVENT) {
        entry.values.push_back(Scalar());
      } else {
        while (events_.Advance() != YAML_SEQUENCE_END_EVENT) entry.values.push_back(Scalar());
      }
      if (entry.flag == "flags") {
        AddWords(entry);
      } else {
        Add(std::move(entry));
      }
    }
    return true;
  }

  // As in a Scenario: "--flag=value", "--flag value" or "--switch", in one item or two.
  void AddWords(const ConfigEntry& list) {
    for (auto word = list.values.begin(); word != list.values.end(); ++word) {
      const std::size_t end = word->find_first_of("= ");
      ConfigEntry entry{list.command, word->substr(0, end), {"true"}, list.line};
      if (end != std::string::npos) {
        entry.values = {std::string(Trim(std::string_view(*word).substr(end + 1)))};
      } else if (word + 1 != list.values.end() && !word[1].starts_with("--") && word[1] != "-f") {
        entry.values = {*++word};
      }
      Add(std::move(entry));
    }
  }

  void Add(ConfigEntry entry) {
    entry.flag.erase(0, entry.flag.find_first_not_of('-'));
    if (entry.flag == "files" || entry.flag == "f") entry.flag = "filename";
    if (std::ranges::count(entry.values, "") > 0)
      throw InputError(entry.flag, "needs a value").AtLine(entry.line);
    entries_.push_back(std::move(entry));
  }

  YamlEvents events_;
  std::vector<ConfigEntry> entries_;
};

}  // namespace

std::optional<std::vector<ConfigEntry>> ReadConfigFile(const std::string& path) {
  return WithinFile(NameOfInput(path), [&] {
    ByteSource bytes = ByteSource::Open(path);
    bytes.FollowByteOrderMark();
    return ConfigReader(std::move(bytes)).Read();
  });
}

}  // namespace plimsoll
