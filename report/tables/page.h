#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace plimsoll {

// How many rows or sentences are shown of a list that grows with the cluster.
inline constexpr std::size_t kMostRowsShown = 15;

// How many of `count` rows to show. One row past `most` takes no more room than a line to count it.
constexpr std::size_t CountShown(std::size_t count, std::size_t most) {
  return count > most + 1 ? most : count;
}

// "And 5 more; -o json has them all."
std::string LeftOutSentence(std::size_t left_out);

struct Table {
  // A heading that starts with '>' marks a right-aligned column.
  std::vector<std::string> headings;
  std::vector<std::vector<std::string>> rows;
  std::size_t most_rows = kMostRowsShown;
};

// A result for people, as a sequence of blocks. Any text may come from the input, so it is never
// interpreted as markup or as terminal escapes.
class Page {
 public:
  virtual ~Page() = default;

  // The answer, in a sentence or two.
  virtual void Headline(std::string_view text) = 0;
  // Adds nothing if `text` is empty.
  virtual void Paragraph(std::string_view text) = 0;
  // Adds a shell command under the previous block.
  virtual void Command(std::string_view text) = 0;
  // Adds a labelled line under the previous block, unless `text` is empty.
  virtual void Fact(std::string_view label, std::string_view text) = 0;
  // Adds nothing if the table has no rows.
  virtual void Add(Table table) = 0;
  // A line for each item, after `prefix`.
  void List(std::string_view prefix, const auto& items) {
    if (!items.empty()) Items(prefix, std::vector<std::string>(items.begin(), items.end()));
  }
  // A line for each of the first sentences, and one that counts the rest.
  void ShortList(const auto& sentences) { ListFirst({sentences.begin(), sentences.end()}); }

 private:
  void ListFirst(std::vector<std::string> sentences);
  virtual void Items(std::string_view prefix, const std::vector<std::string>& items) = 0;
};

// For a terminal: 100 columns wide, with a blank line between blocks. A table's last column wraps,
// and a command is broken only where it can still be pasted. A name is never cut, since people copy
// it into their next command, so long names make a table wider.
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
