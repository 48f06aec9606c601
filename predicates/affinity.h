#pragma once

#include <plimsoll/cluster/dictionary.h>

namespace plimsoll {

// The pods that a term of the pod being judged looks for. See
// FilterOptions::loose_namespace_selectors for `loose`.
inline PodMatcher OwnTermMatcher(Dictionary& dictionary, const Term& term, bool loose) {
  PodMatcher matcher = term.pods;
  if (loose && matcher.namespace_selector && dictionary[matcher.namespace_selector].Matches({})) {
    matcher.namespace_selector = dictionary.Intern(Selector());
  }
  return matcher;
}

}  // namespace plimsoll
