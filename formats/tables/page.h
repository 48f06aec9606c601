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

// An answer for people, as blocks. All text is the user's, and stays text.
class Page {
 public:
  virtual ~Page() = default;

  // The answer, in a sentence or two.
  virtual void Headline(std::string_view text) = 0;
  // Nothing, if `text` is empty.
  virtual void Paragraph(std::string_view text) = 0;
  // Under the block before: a line for a shell.
  virtual void Command(std::string_view text) = 0;
  // A line under the block before, unless `text` is empty.
  virtual void Fact(std::string_view label, std::string_view text) = 0;
  // Nothing, for one without rows.
  virtual void Add(Table table) = 0;
  // A line for each item, after `prefix`.
  void List(std::string_view prefix, const auto& items) {
    if (!items.empty()) Items(prefix, std::vector<std::string>(items.begin(), items.end()));
  }

 private:
  virtual void Items(std::string_view prefix, const std::vector<std::string>& items) = 0;
};

// For a terminal: 100 columns wide, with a blank line between blocks. A table's last column wraps,
// and a command is broken only where it can still be pasted.
class TextPage final : public Page {
 public:
  explicit TextPage(bool colour) : colour_(colour) {}

  void Headline(std::string_view text) override;
  void Paragraph(std::string_view text) override;
  void Command(std::string_view text) override;
  void Fact(std::string_view label, std::string_view text) override;
  void Add(Table table) override;

  const std::string& text() const { return text_; }

 private:
  void Items(std::string_view prefix, const std::vector<std::string>& items) override;
  void BeginBlock();
  void Wrap(std::string_view prefix, std::string_view text, std::string_view style = "");
  void Line(std::string_view line, std::string_view style);

  bool colour_;
  std::string text_;
};

}  // namespace plimsoll
