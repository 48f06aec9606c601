#pragma once

#include <memory>

#include <plimsoll/predicates/filter.h>

// Each is in the file of its name. `options` outlives the filter.
namespace plimsoll::filters {

std::unique_ptr<Filter> NodeUnschedulable(Snapshot& snapshot, const FilterOptions& options);
std::unique_ptr<Filter> NodeName(Snapshot& snapshot, const FilterOptions& options);
std::unique_ptr<Filter> TaintToleration(Snapshot& snapshot, const FilterOptions& options);
std::unique_ptr<Filter> NodeAffinity(Snapshot& snapshot, const FilterOptions& options);
std::unique_ptr<Filter> NodePorts(Snapshot& snapshot, const FilterOptions& options);
std::unique_ptr<Filter> NodeResourcesFit(Snapshot& snapshot, const FilterOptions& options);
std::unique_ptr<Filter> VolumeRestrictions(Snapshot& snapshot, const FilterOptions& options);
std::unique_ptr<Filter> NodeVolumeLimits(Snapshot& snapshot, const FilterOptions& options);
std::unique_ptr<Filter> VolumeBinding(Snapshot& snapshot, const FilterOptions& options);
std::unique_ptr<Filter> VolumeZone(Snapshot& snapshot, const FilterOptions& options);
std::unique_ptr<Filter> PodTopologySpread(Snapshot& snapshot, const FilterOptions& options);
std::unique_ptr<Filter> InterPodAffinity(Snapshot& snapshot, const FilterOptions& options);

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
