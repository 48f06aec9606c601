#pragma once

#include <span>
#include <string>
#include <string_view>

#include <plimsoll/cluster/kinds.h>

namespace plimsoll {

// A kind that a dump of a cluster should have.
struct DumpedKind {
  Kind kind;
  std::string_view without_it;  // What becomes of the answers; empty if few clusters have it.
};

std::span<const DumpedKind> DumpedKinds();

// The `without_it` of one of those.
std::string_view WithoutKind(Kind kind);

// A saved cluster names in this ConfigMap the kinds of which it is known to have none.
inline constexpr std::string_view kEmptyKindsConfigMap = "plimsoll-empty-kinds";

}  // namespace plimsoll
