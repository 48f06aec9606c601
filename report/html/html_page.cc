#include <algorithm>
#include <span>
#include <utility>

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/formats/printable.h>
#include <plimsoll/report/html/html_page.h>

namespace plimsoll {
namespace {

// A column stays as wide as its longest word, within reason, so that the browser wraps the columns
// of sentences before it breaks a name.
std::size_t LeastWidthOf(const Table& table, std::size_t column) {
  const std::size_t most = std::min<std::size_t>(36, 120 / table.headings.size());
  std::size_t width = 0;
  for (const std::vector<std::string>& row : table.rows) {
    if (column >= row.size()) continue;
    constexpr std::size_t kShortCell = 14;
    if (WidthOf(row[column]) <= kShortCell) width = std::max(width, WidthOf(row[column]));
    for (const std::string_view word : Split(row[column], " "))
      width = std::max(width, WidthOf(word));
  }
  return std::min(width, most);
}

// On a narrow screen each row becomes a card, in which a cell shows its `data-label`.
std::string TableHtml(const Table& table, std::span<const std::vector<std::string>> rows) {
  std::string html = "<div class=rows tabindex=0><table><thead><tr>";
  std::vector<std::string> attributes;
  std::vector<std::string> widths;
  for (const std::string& heading : table.headings) {
    const bool is_number = heading.starts_with('>');
    const std::string label = Escaped(heading.substr(is_number ? 1 : 0));
    html += fmt::format("<th{}>{}</th>", is_number ? " class=n" : "", label);
    widths.push_back(is_number ? ""
                               : fmt::format(" style=--w:{}", LeastWidthOf(table, widths.size())));
    attributes.push_back(fmt::format(R"({} data-label="{}")", is_number ? " class=n" : "", label));
  }
  html += "</tr></thead>\n";
  for (const std::vector<std::string>& cells : rows) {
    html += "<tr>";
    for (std::size_t i = 0; i < cells.size(); ++i) {
      html += fmt::format("<td{}{}>{}</td>", attributes[i], &cells == rows.data() ? widths[i] : "",
                          Escaped(cells[i]));
    }
    html += "</tr>\n";
  }
  return html + "</table></div>\n";
}

}  // namespace

std::string Escaped(std::string_view text) {
  return absl::StrReplaceAll(Printable(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

void HtmlPage::Element(std::string_view tag, std::string_view text) {
  if (!text.empty()) html_ += fmt::format("<{0}>{1}</{0}>\n", tag, Escaped(text));
}

void HtmlPage::Headline(std::string_view text) {
  Element(std::exchange(has_headline_, true) ? "h3" : "h1", text);
}
void HtmlPage::Heading(std::string_view text) { Element("h2", text); }
void HtmlPage::Paragraph(std::string_view text) { Element("p", text); }
void HtmlPage::Command(std::string_view text) { Element("pre", text); }

void HtmlPage::Fact(std::string_view label, std::string_view text) {
  if (!text.empty())
    html_ += fmt::format("<dl><dt>{}</dt><dd>{}</dd></dl>\n", Escaped(label), Escaped(text));
}

void HtmlPage::Items(std::string_view prefix, const std::vector<std::string>& items) {
  html_ += "<ul>\n";
  for (const std::string& item : items) Element("li", std::string(prefix) + item);
  html_ += "</ul>\n";
}

void HtmlPage::Add(Table table) {
  constexpr std::size_t kOpenRows = 30;
  constexpr std::size_t kMostRows = 10'000;
  if (table.rows.empty()) return;
  const std::span<const std::vector<std::string>> all(table.rows);
  const auto kept = all.first(std::min(all.size(), kMostRows));
  // A long table would push the pictures far down the page, so its later rows open on a click.
  const std::size_t open = kept.size() > 2 * kOpenRows ? kOpenRows : kept.size();
  html_ += TableHtml(table, kept.first(open));
  if (open < kept.size()) {
    html_ += fmt::format("<details><summary>{}</summary>{}</details>\n",
                         Counted(std::ssize(kept.subspan(open)), "more row"),
                         TableHtml(table, kept.subspan(open)));
  }
  if (kept.size() < all.size()) Paragraph(LeftOutSentence(all.size() - kept.size()));
}

void HtmlPage::Fold(std::string_view summary, Table table) {
  if (table.rows.empty()) return;
  html_ += "<details>";
  Element("summary", summary);
  Add(std::move(table));
  html_ += "</details>\n";
}

}  // namespace plimsoll
