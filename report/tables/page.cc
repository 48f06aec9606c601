#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/formats/printable.h>
#include <plimsoll/report/tables/page.h>

namespace plimsoll {
namespace {

constexpr std::size_t kPageWidth = 100;
constexpr std::size_t kRoomToWrap = 36;
constexpr std::size_t kColumnGap = 3;
constexpr std::string_view kBold = "1";
constexpr std::string_view kFaint = "2";

// The columns' widths. The last column wraps, so it counts as no wider than kRoomToWrap.
std::vector<std::size_t> ColumnWidths(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], WidthOf(row[i]));
  }
  widths.back() = std::min(widths.back(), kRoomToWrap);
  return widths;
}

}  // namespace

std::string LeftOutSentence(std::size_t left_out) {
  return fmt::format("And {} more; -o json has them all.",
                     WithCommas(static_cast<std::int64_t>(left_out)));
}

void Page::ListFirst(std::vector<std::string> sentences) {
  const std::size_t left_out = sentences.size() - CountShown(sentences.size(), kMostRowsShown);
  sentences.resize(sentences.size() - left_out);
  if (left_out > 0) sentences.push_back(LeftOutSentence(left_out));
  List("", sentences);
}

void TextPage::BeginBlock() {
  if (!text_.empty()) text_ += '\n';
}

void TextPage::Line(std::string_view line, std::string_view style) {
  line = line.substr(0, line.find_last_not_of(' ') + 1);
  text_ += colour_ && !style.empty() ? fmt::format("\x1b[{}m{}\x1b[0m\n", style, line)
                                     : fmt::format("{}\n", line);
}

void TextPage::Wrap(std::string_view prefix, std::string_view text, std::string_view style) {
  const std::size_t indent = WidthOf(prefix);
  const std::size_t width = std::max(kPageWidth, indent + kRoomToWrap);
  const std::string printable = Printable(text);
  std::string line(prefix);
  bool has_words = false;
  for (const std::string_view word : Split(printable, " ")) {
    if (has_words && WidthOf(line) + 1 + WidthOf(word) > width) {
      Line(std::exchange(line, std::string(indent, ' ')), style);
      has_words = false;
    }
    if (std::exchange(has_words, true)) line += ' ';
    line += word;
  }
  Line(line, style);
}

void TextPage::Headline(std::string_view text) {
  BeginBlock();
  Wrap("", text, kBold);
}

void TextPage::Paragraph(std::string_view text) {
  if (text.empty()) return;
  BeginBlock();
  Wrap("", text);
}

void TextPage::Command(std::string_view text) {
  const std::string printable = Printable(text);
  // A backslash does not continue a comment.
  if (printable.starts_with('#')) return Line("  " + printable, "");
  std::string line = " ";
  bool in_quotes = false;  // Inside the shell's single quotes.
  bool in_string = false;  // Inside a JSON string within those quotes.
  for (const std::string_view word : Split(printable, " ")) {
    if (!in_string && !Trim(line).empty() && WidthOf(line) + WidthOf(word) + 3 > kPageWidth) {
      Line(std::exchange(line, "     ") + (in_quotes ? "" : " \\"), "");
    }
    line.append(" ").append(word);
    bool is_escaped = false;
    for (const char letter : word) {
      if (std::exchange(is_escaped, !in_quotes && letter == '\\')) continue;
      if (letter == '\'') in_quotes = !in_quotes;
      if (letter == '"') in_string = !in_string;
    }
  }
  Line(line, "");
}

void TextPage::Items(std::string_view prefix, const std::vector<std::string>& items) {
  BeginBlock();
  for (const std::string& item : items) Wrap(prefix, item);
}

void TextPage::Fact(std::string_view label, std::string_view text) {
  if (!text.empty()) Wrap(fmt::format("  {:<15}", label), text);
}

void TextPage::Add(Table table) {
  auto& rows = table.rows;
  if (rows.empty()) return;
  const std::size_t left_out = rows.size() - CountShown(rows.size(), table.most_rows);
  rows.resize(rows.size() - left_out);
  rows.insert(rows.begin(), table.headings);
  for (std::string& heading : rows.front()) heading.erase(0, heading.starts_with('>') ? 1 : 0);
  for (auto& row : rows) std::ranges::transform(row, row.begin(), Printable);

  BeginBlock();
  const std::vector<std::size_t> widths = ColumnWidths(rows);
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const bool is_last = i + 1 == row.size();
      const std::string cell = is_last ? "" : row[i];
      const std::string padding(widths[i] - std::min(widths[i], WidthOf(row[i])), ' ');
      if (table.headings[i].starts_with('>')) {
        line += padding + cell;
      } else if (!is_last) {
        line += cell + padding;
      }
      if (!is_last) line.append(kColumnGap, ' ');
    }
    Wrap(line, row.back(), &row == rows.data() ? kFaint : "");
  }
  if (left_out > 0) {
    Line(fmt::format("and {} more; -o json has them all",
                     WithCommas(static_cast<std::int64_t>(left_out))),
         kFaint);
  }
}

}  // namespace plimsoll
