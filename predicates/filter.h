#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/base/registry.h>
#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {

// One condition that a node must meet for one pod, with the scheduler's words for failing it.
struct Check {
  // What can change its verdict on a node. A search skips nodes that are sure to fail again.
  enum class Trend : std::uint8_t {
    kFixed,      // Only a change to the node.
    kNarrowing,  // Binding a pod can turn a pass into a failure, but never the reverse.
    kShifting,   // Binding a pod can do either.
  };

  std::string reason;
  Trend trend = Trend::kFixed;
  // Returns those of `nodes`, which are word number `word` of a set and not empty, that pass. It
  // reads the snapshot as it stands when called.
  std::function<Word(std::size_t word, Word nodes)> keep;
  // Taking pods off the node may mend it.
  bool resolvable = false;
  // A node's reasons are its first failed check, and those joined to that which it also fails.
  bool joins_previous = false;
  std::string_view plugin;  // Set by the PredicateChecker.
  // Set only if the whole check is that the node has this much free.
  std::optional<Amount> room;
  // If set, any check of this plugin with the same subject and room passes the same nodes, whatever
  // its pod. What a search learns about one pod then holds for others.
  std::optional<std::size_t> subject;
};

// A Check's `keep`, from a test of one node.
auto EachNode(auto passes) {
  return [passes = std::move(passes)](std::size_t word, Word nodes) {
    return KeepIf<NodeId>(word, nodes, std::cref(passes));
  };
}

// What the filters ask of a node, for one pod.
struct Checklist {
  std::vector<Check> checks;
  // If not empty, the pod fits nowhere and no node is tried.
  std::string rejection;
};

// A scheduler plugin that says where a pod may run. It belongs to one snapshot.
class Filter {
 public:
  virtual ~Filter() = default;

  // Adds the pod's checks, of which it often needs none, or rejects it. The list also serves the
  // rest of the pod's cohort, until an Object changes.
  virtual void Prepare(PodId pod, Checklist& list) = 0;
};

// What a scheduler profile changes about filtering.
struct FilterOptions {
  std::vector<std::string> disabled;
  std::vector<std::string> ignored_resources;
  std::vector<std::string> ignored_resource_groups;
  NodeSelectionId added_affinity;                // May be none.
  std::vector<SpreadConstraint> default_spread;  // For pods that have none. Without selectors.
  // From 1.34, the judged pod's own terms look in every namespace if their `namespaceSelector`
  // would match one without labels, even in a namespace that it excludes.
  bool loose_namespace_selectors = true;
};

using FilterRegistry =
    Registry<std::function<std::unique_ptr<Filter>(Snapshot&, const FilterOptions&)>>;

// kube-scheduler's default filters, in its order.
FilterRegistry DefaultFilters();

}  // namespace plimsoll
