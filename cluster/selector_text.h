#pragma once

#include <string>
#include <string_view>

#include <plimsoll/cluster/dictionary.h>

// Selectors as people type them: "k=v,k!=v,k in (a,b),k notin (a),k,!k,k>1,k<1".
namespace plimsoll {

// Throws InputError.
Selector ParseSelector(std::string_view text, Dictionary& dictionary);

std::string RequirementText(const Dictionary& dictionary, const Requirement& requirement);

}  // namespace plimsoll
