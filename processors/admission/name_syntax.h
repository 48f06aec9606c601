#pragma once

#include <string_view>

#include <plimsoll/processors/admission/plugin.h>

// What the API server has against a text as a name or as part of a label.
namespace plimsoll::admission {

Objection CheckSubdomain(std::string_view text);
Objection CheckLabelKey(std::string_view text);
Objection CheckLabelValue(std::string_view text);

}  // namespace plimsoll::admission
