#pragma once

#include <plimsoll/formats/report/html_page.h>

namespace plimsoll {

// A whole document. It has no script, and its policy forbids it to fetch anything.
std::string HtmlDocument(std::string_view title, const HtmlPage& page);

}  // namespace plimsoll
