#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace plimsoll {

// With each control character replaced, so that a name cannot talk to the terminal.
std::string Printable(std::string_view text);

struct Table {
  // A heading that starts with '>' is of a column aligned to the right.
  std::vector<std::string> headings;
  std::vector<std::vector<std::string>> rows;
  std::size_t most_rows = 15;
};

// Text for people, 100 columns wide: blocks with a blank line between.
class Page {
 public:
  explicit Page(bool colour) : colour_(colour) {}

  // The answer, in a sentence or two.
  void Headline(std::string_view text);
  void Paragraph(std::string_view text);
  // Under the block before: a line for a shell, broken only where it can still be pasted.
  void Command(std::string_view text);

  // A line under the block before, unless `text` is empty.
  void Fact(std::string_view label, std::string_view text);
  // A line for each item, wrapped and hanging under `prefix`.
  void List(std::string_view prefix, const auto& items) {
    if (!items.empty()) BeginBlock();
    for (const auto& item : items) Wrap(prefix, item);
  }
  // Its last column wraps. Nothing is written for one without rows.
  void Add(Table table);

  const std::string& text() const { return text_; }

 private:
  void BeginBlock();
  void Wrap(std::string_view prefix, std::string_view text, std::string_view style = "");
  void Line(std::string_view line, std::string_view style);

  bool colour_;
  std::string text_;
};

}  // namespace plimsoll
