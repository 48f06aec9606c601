#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <plimsoll/api/api.h>
#include <plimsoll/cluster/prices.h>
#include <plimsoll/engine/timeline/changes.h>
#include <plimsoll/engine/timeline/planner.h>

namespace plimsoll {

// A request's changes, with their manifests read. Throws InputError.
std::vector<LoadedChange> LoadChanges(const Request& request);

// What every command starts from: the cluster with its options resolved and its groups found, and
// the control loops ready to act on it.
class Study {
 public:
  // `request` and `changes` outlive it. Of the changes it takes only configuration, such as
  // NodeGroups, which has to be there from the start.
  Study(Cluster cluster, const Request& request, std::span<const LoadedChange> changes = {});

  // A study of the cluster as it stands now, with loops of its own: for another thread.
  Study Fork() const { return Study(*this); }

  Snapshot& snapshot() { return snapshot_; }
  const Options& options() const { return options_; }
  Time now() const { return options_.now.value_or(Time()); }

  // Each is made when it is first asked for.
  Scheduler& scheduler();
  Autoscaler& autoscaler();
  Planner& planner();

  // Makes the changes, and lets controllers make their pods. Returns whether there were any.
  bool MakeChanges();

  // Of all its nodes.
  Price HourlyCost() { return HourlyCostOf(snapshot_.nodes().ToVector()); }
  Price HourlyCostOf(std::span<const NodeId> nodes);
  // Of one more node of the group.
  Price PriceOfNewNode(NodeGroupId group);
  // Says on what rates an estimate rests.
  void NoteEstimate(bool is_estimated) { Noted({0, is_estimated}); }

  // What stands in the way of a new node for each of `pods`, or which groups would help, at `now`.
  std::vector<std::string> ScaleUpOutlook(const PodList& pods, Time now,
                                          std::vector<std::vector<Prospect>>* prospects = nullptr);

  // The end of the study.
  template <typename Result>
  Answer<Result> Finish(Result result) {
    const Notes& notes = snapshot_.notes();
    result.mutable_warnings()->Assign(notes.warnings().begin(), notes.warnings().end());
    result.mutable_assumed()->Assign(notes.assumed().begin(), notes.assumed().end());
    return {std::move(result), std::move(snapshot_).Release()};
  }

 private:
  Study(const Study& original);
  Price Noted(Price price);

  const Request& request_;
  std::span<const LoadedChange> changes_;
  Options options_;
  Snapshot snapshot_;
  SimulatedCloud cloud_;
  std::optional<Scheduler> scheduler_;
  std::optional<Autoscaler> autoscaler_;
  std::optional<Planner> planner_;
};

// The row for a group that went from `from` nodes to its present size.
results::Resize ResizeOf(const NodeGroup& group, int from, Price cost_change);

// One pod for each set of pending pods on which every verdict is the same, and for each of `all`
// the place of its own among those.
struct Representatives {
  Representatives(const Snapshot& snapshot, const PodList& all);
  PodList pods;
  std::vector<std::size_t> place_of;
};

}  // namespace plimsoll
