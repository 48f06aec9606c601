#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace plimsoll::test {

// A YAML mapping that is put together field by field. Leaves are YAML text, in flow style.
class YamlTree {
 public:
  // The field at a path such as "spec.affinity", made if need be.
  YamlTree& At(std::string_view path);
  // The same for one key, which may have dots.
  YamlTree& Key(std::string_view key);

  void Set(std::string_view yaml) { text_ = yaml; }
  // Makes this field a list, with one more item.
  void Append(std::string_view yaml);

  std::string ToString() const;

 private:
  std::string key_;
  std::string text_;
  std::vector<YamlTree> fields_;
};

// As a YAML string, so that "1" and "true" stay text. `text` needs no escapes.
std::string YamlString(std::string_view text);

}  // namespace plimsoll::test
