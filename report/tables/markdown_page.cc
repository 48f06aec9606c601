#include <algorithm>
#include <utility>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/formats/printable.h>
#include <plimsoll/report/tables/markdown_page.h>

namespace plimsoll {
namespace {

constexpr std::string_view kCutNotice =
    "\nThe rest does not fit in a comment; -o json has it all.\n";

// Shortens a text that would take up much of the comment on its own.
std::string OfCommentLength(std::string_view text) {
  constexpr std::size_t kLongest = 4000;
  std::string printable = Printable(Trim(text));
  if (printable.size() <= kLongest) return printable;
  std::size_t end = kLongest;
  while (end > 0 && (static_cast<unsigned char>(printable[end]) & 0xC0U) == 0x80U) --end;
  return printable.substr(0, end) + "…";
}

bool IsPartOfToken(char letter) {
  return absl::ascii_isalnum(static_cast<unsigned char>(letter)) ||
         std::string_view("@#$:/._+-=%?").find(letter) != std::string_view::npos;
}

// GitHub finds mentions, issue numbers, addresses, emoji and formulas after it has undone the
// backslashes. Only a code span keeps them as text.
bool GitHubWouldReplace(std::string_view token) {
  const std::string lower = Lowercase(token);
  const auto has = [&](std::string_view part) { return lower.find(part) != std::string::npos; };
  if (has("@") || has("#") || has("://") || has("www.") || lower.starts_with("gh-") ||
      std::ranges::count(token, ':') > 1)
    return true;
  for (std::size_t i = 0; i < token.size(); ++i) {
    // A dollar sign before a digit cannot end a formula, so prices stay as they are.
    const std::string_view rest = token.substr(i + 1);
    if (token[i] == '$' && rest != "/MONTH" &&
        (rest.empty() || !absl::ascii_isdigit(static_cast<unsigned char>(rest.front()))))
      return true;
  }
  return false;
}

std::string MarkdownLetter(char letter) {
  switch (letter) {
    case '<':
      return "&lt;";
    case '>':
      return "&gt;";
    case '&':
      return "&amp;";
    case '`':
      return "&#96;";
    default:
      const bool is_markup = std::string_view("\\*_[]|~").find(letter) != std::string_view::npos;
      return is_markup ? std::string{'\\', letter} : std::string{letter};
  }
}

std::string MarkdownText(std::string_view text) {
  const std::string plain = OfCommentLength(text);
  std::string escaped;
  for (auto at = plain.begin(); at != plain.end();) {
    const auto end = std::max(at + 1, std::find_if_not(at, plain.end(), IsPartOfToken));
    const std::string_view token(at, end);
    if (GitHubWouldReplace(token)) {
      escaped += fmt::format("`{}`", token);
    } else {
      for (const char letter : token) escaped += MarkdownLetter(letter);
    }
    at = end;
  }
  return escaped;
}

// At the start of a line, "-", "+", "=" and "1." would begin a list or a rule.
std::string MarkdownLine(std::string_view text) {
  std::string line = MarkdownText(text);
  const std::size_t first = line.find_first_not_of("0123456789");
  if (first != std::string::npos &&
      std::string_view(first == 0 ? "-+=" : ".)").find(line[first]) != std::string_view::npos)
    line.insert(first, "\\");
  return line;
}

std::string MarkdownRow(const std::vector<std::string>& cells) {
  std::string row = "|";
  for (const std::string& cell : cells) row += fmt::format(" {} |", MarkdownText(cell));
  return row + "\n";
}

}  // namespace

void MarkdownPage::Append(const std::string& lines) {
  is_full_ = is_full_ || text_.size() + lines.size() + kCutNotice.size() > kMostBytes;
  if (!is_full_) text_ += lines;
}

void MarkdownPage::Block(const std::string& lines) {
  ends_with_fact_ = false;
  Append(text_.empty() ? lines : "\n" + lines);
}

void MarkdownPage::Headline(std::string_view text) {
  Block(fmt::format("{} {}\n", std::exchange(has_headline_, true) ? "####" : "###",
                    MarkdownText(text)));
}

void MarkdownPage::Paragraph(std::string_view text) {
  if (!text.empty()) Block(MarkdownLine(text) + "\n");
}

void MarkdownPage::Command(std::string_view text) {
  const std::string command = Printable(text);
  std::string fence = "```";
  while (command.find(fence) != std::string::npos) fence += fence;
  Block(fmt::format("{0}sh\n{1}\n{0}\n", fence, command));
}

void MarkdownPage::Fact(std::string_view label, std::string_view text) {
  if (text.empty()) return;
  const std::string item = fmt::format("- **{}** {}\n", MarkdownText(label), MarkdownText(text));
  if (ends_with_fact_) {
    Append(item);
  } else {
    Block(item);
  }
  ends_with_fact_ = true;
}

void MarkdownPage::Items(std::string_view prefix, const std::vector<std::string>& items) {
  Block("");
  for (const std::string& item : items)
    Append(fmt::format("- {}\n", MarkdownLine(std::string(prefix) + item)));
}

void MarkdownPage::Add(Table table) {
  if (table.rows.empty()) return;
  std::string rule = "|";
  for (std::string& heading : table.headings) {
    rule += heading.starts_with('>') ? " ---: |" : " --- |";
    if (heading.starts_with('>')) heading.erase(0, 1);
  }
  Block(MarkdownRow(table.headings) + rule + "\n");
  const std::size_t count = table.rows.size();
  const std::size_t shown = CountShown(count, table.most_rows);
  for (std::size_t i = 0; i < shown; ++i) Append(MarkdownRow(table.rows[i]));
  if (shown < count) Paragraph(LeftOutSentence(count - shown));
}

std::string MarkdownPage::Text() const {
  return is_full_ ? text_ + std::string(kCutNotice) : text_;
}

}  // namespace plimsoll
