#include "support/yaml_tree.h"

namespace plimsoll::test {

YamlTree& YamlTree::At(std::string_view path) {
  const std::size_t dot = path.find('.');
  YamlTree& field = Key(path.substr(0, dot));
  return dot == std::string_view::npos ? field : field.At(path.substr(dot + 1));
}

YamlTree& YamlTree::Key(std::string_view key) {
  for (YamlTree& field : fields_) {
    if (field.key_ == key) return field;
  }
  fields_.emplace_back().key_ = key;
  return fields_.back();
}

void YamlTree::Append(std::string_view yaml) {
  if (text_.empty()) {
    text_ = "[";
  } else {
    text_.back() = ',';
  }
  text_.append(yaml).append("]");
}

std::string YamlTree::ToString() const {
  if (!text_.empty()) return text_;
  std::string text;
  for (const YamlTree& field : fields_) {
    text += (text.empty() ? "" : ", ") + field.key_ + ": " + field.ToString();
  }
  return "{" + text + "}";
}

std::string YamlString(std::string_view text) { return '"' + std::string(text) + '"'; }

}  // namespace plimsoll::test
