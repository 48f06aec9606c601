#pragma once

#include <memory>

#include <plimsoll/predicates/filter.h>

namespace plimsoll::filters {

// The type of a built-in filter's factory. `options` outlives the filter.
using Factory = std::unique_ptr<Filter>(Snapshot& snapshot, const FilterOptions& options);

// The base of the built-in filters.
class BuiltIn : public Filter {
 public:
  BuiltIn(Snapshot& snapshot, const FilterOptions& options)
      : snapshot_(snapshot), dictionary_(snapshot.dictionary()), options_(options) {}

 protected:
  Snapshot& snapshot_;
  Dictionary& dictionary_;
  const FilterOptions& options_;
};

// A Check's `keep` for "none of those pods is in the node's domain".
inline auto WhereNone(const Tally& tally) {
  return [&tally](std::size_t word, Word nodes) {
    if (tally.total() == 0) return nodes;
    return KeepIf<NodeId>(word, nodes, [&](NodeId node) { return tally.At(node) == 0; });
  };
}

}  // namespace plimsoll::filters
