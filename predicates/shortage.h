#pragma once

#include <string>

#include <plimsoll/cluster/dictionary.h>

namespace plimsoll {

// The scheduler's words for a node that has too little of `resource`.
inline std::string ShortageReason(const Dictionary& dictionary, ResourceId resource) {
  if (resource == kPodSlots) return "Too many pods";
  return std::string("Insufficient ").append(dictionary[resource]);
}

}  // namespace plimsoll
