#include <utility>

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/formats/report/html_page.h>

namespace plimsoll {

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
  constexpr std::size_t kMostRows = 200;
  if (table.rows.empty()) return;
  const auto add_row = [&](std::string_view tag, const std::vector<std::string>& cells) {
    html_ += "<tr>";
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const bool is_number = table.headings[i].starts_with('>');
      html_ += fmt::format("<{0}{1}>{2}</{0}>", tag, is_number ? " class=n" : "",
                           Escaped(cells[i].substr(is_number && tag == "th" ? 1 : 0)));
    }
    html_ += "</tr>\n";
  };
  html_ += "<div class=scroll tabindex=0><table><thead>";
  add_row("th", table.headings);
  html_ += "</thead>";
  const std::size_t shown = std::min(table.rows.size(), kMostRows);
  for (std::size_t i = 0; i < shown; ++i) add_row("td", table.rows[i]);
  html_ += "</table></div>\n";
  if (shown < table.rows.size())
    Paragraph(fmt::format("And {} more; -o json has them all.",
                          WithCommas(static_cast<std::int64_t>(table.rows.size() - shown))));
}

void HtmlPage::Fold(std::string_view summary, Table table) {
  if (table.rows.empty()) return;
  html_ += "<details>";
  Element("summary", summary);
  Add(std::move(table));
  html_ += "</details>\n";
}

}  // namespace plimsoll
