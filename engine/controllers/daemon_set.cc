#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/daemon_set.h>
#include <plimsoll/engine/controllers/int_or_percent.h>
#include <plimsoll/processors/admission/tolerations.h>
#include <plimsoll/proto/workload.pb.h>

// Follows kubernetes/pkg/controller/daemon/daemon_controller.go and
// kubernetes/pkg/controller/daemon/update.go.

namespace plimsoll {
namespace {

// Adds the tolerations that keep a DaemonSet pod on a node that is unhealthy or cordoned.
void AddDaemonTolerations(kube::PodSpec& spec) {
  const auto tolerate = [&](std::string_view condition, const char* effect) {
    const std::string key = fmt::format("node.kubernetes.io/{}", condition);
    EraseIf(*spec.mutable_tolerations(), [&](const kube::Toleration& each) {
      return each.key() == key && each.operator_() == "Exists" && each.effect() == effect;
    });
    *spec.add_tolerations() = admission::TolerationOf(key, effect);
  };
  for (const char* condition : {"not-ready", "unreachable"}) tolerate(condition, "NoExecute");
  for (const char* condition :
       {"disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"}) {
    tolerate(condition, "NoSchedule");
  }
  if (spec.host_network()) tolerate("network-unavailable", "NoSchedule");
}

class DaemonSetSync {
 public:
  DaemonSetSync(PodControl& control, const Object& set, const Shape& shape,
                DaemonSetController::Progress& progress)
      : control_(control),
        snapshot_(control.snapshot()),
        dictionary_(snapshot_.dictionary()),
        set_(set),
        strategy_(set.As<kube::Workload>().spec().update_strategy()),
        shape_(shape),
        only_node_(dictionary_.InternIfAny(PodTemplateOf(set).spec().node_name())),
        progress_(progress) {}

  // Returns `changed`, with the other nodes that the next step of the rollout may concern.
  NodeSet WithNextStep(NodeSet changed) {
    for (const NodeSet* known : {&progress_.suitable, &progress_.busy}) {
      for (std::size_t word = 0; word < known->word_count(); ++word) {
        for (Word gone = known->word(word) & ~snapshot_.nodes().word(word); gone != 0;
             gone &= gone - 1)
          progress_.Forget(FirstOf<NodeId>(word, gone));
      }
    }
    for (const NodeId node : changed) progress_.waiting.Erase(node);
    for (const NodeId node : progress_.busy) changed.Insert(node);
    const std::int64_t at_most = progress_.suitable.Count() + changed.Count();
    std::int64_t turns = std::max(Surge(at_most), MostUnavailable(at_most));
    for (const NodeId node : progress_.waiting) {
      if (turns-- == 0) break;
      changed.Insert(node);
    }
    return changed;
  }

  // `pods` are the set's active pods on `nodes`, or pending for them. Returns whether the rollout
  // has more to do.
  bool Run(const NodeSet& nodes, const PodList& pods) {
    Slots slots(pods.size());
    for (const PodId id : pods) {
      const Pod& pod = snapshot_.pod(id);
      const NodeId node = pod.node ? pod.node : snapshot_.FindNode(pod.pinned_node);
      if (node && MayStay(snapshot_.node(node))) {
        Slot& slot = slots[node];
        PodId& kept = control_.revisions().IsOutdated(id, set_) ? slot.outdated : slot.current;
        PodId other = id;
        if (kept) DeleteOneOf(kept, other);
        if (other) kept = other;
      } else if (node || pod.pinned_node) {
        control_.Delete(id);
      }
    }

    std::vector<NodeId> needing_pods;
    std::vector<NodeId> suitable;
    for (const NodeId node : nodes) {
      progress_.Forget(node);
      if (!ShouldRunOn(snapshot_.node(node))) continue;
      suitable.push_back(node);
      progress_.suitable.Insert(node);
      if (!slots[node].current && !slots[node].outdated) needing_pods.push_back(node);
    }
    const bool rolls =
        std::ranges::any_of(slots, [](const auto& each) { return bool{each.second.outdated}; });
    control_.Satisfy(set_);
    if (!needing_pods.empty()) CreatePods(std::exchange(needing_pods, {}));
    if (rolls) Roll(nodes, suitable, slots, needing_pods);
    if (!needing_pods.empty()) CreatePods(needing_pods);
    return rolls && strategy_.type() != "OnDelete";
  }

 private:
  struct Slot {
    PodId current;
    PodId outdated;
  };
  using Slots = absl::flat_hash_map<NodeId, Slot>;

  void CreatePods(const std::vector<NodeId>& nodes) {
    control_.CreateOn(set_, nodes, [](kube::Pod& pod) {
      kube::PodSpec& spec = *pod.mutable_spec();
      AddDaemonTolerations(spec);
      spec.clear_node_name();
      if (spec.affinity().has_node_affinity())
        spec.mutable_affinity()->mutable_node_affinity()->clear_required();
    });
  }

  std::int64_t Surge(std::int64_t nodes) const {
    if (strategy_.type() == "OnDelete") return 0;
    return ShareOf(strategy_.rolling_update().max_surge().text(), nodes, Rounding::kUp);
  }
  std::int64_t MostUnavailable(std::int64_t nodes) const {
    return std::max<std::int64_t>(
        1, ShareOf(strategy_.rolling_update().max_unavailable().text(), nodes, Rounding::kUp));
  }

  bool MayStay(const Node& node) const {
    const auto evicts = [&](const Taint& taint) {
      return taint.effect == Effect::kNoExecute &&
             !Tolerates(dictionary_[shape_.tolerations], taint);
    };
    return Matches(dictionary_, dictionary_[shape_.selection], node) &&
           std::ranges::none_of(dictionary_[node.taints], evicts);
  }

  // Whether the node should get a pod. Unreachable nodes are skipped, as the pod would never start.
  bool ShouldRunOn(const Node& node) const {
    return (!only_node_ || node.name == only_node_) && WantsDaemon(dictionary_, shape_, node) &&
           !IsUnreachable(dictionary_, node);
  }

  // Of two pods on a node, keeps one that is scheduled if it can, and then the older. Clears the
  // id of the other.
  void DeleteOneOf(PodId& one, PodId& other) {
    const auto rank = [&](PodId id) {
      return std::tuple(!snapshot_.pod(id).node, snapshot_.pod(id).created);
    };
    control_.Delete(std::exchange(rank(one) < rank(other) ? other : one, {}));
  }

  // Without `maxSurge` a node keeps one pod.
  void DropSurgedPods(const NodeSet& nodes, Slots& slots) {
    for (const NodeId node : nodes) {
      auto& [current, outdated] = slots[node];
      if (current && outdated) DeleteOneOf(current, outdated);
    }
  }

  bool HasTerminatingPod(NodeId node) const {
    return snapshot_.HasTerminatingPods(node) &&
           std::ranges::any_of(snapshot_.PodsOn(node), [&](PodId pod) {
             return snapshot_.pod(pod).IsTerminating() &&
                    ControllerOf(snapshot_.cluster(), snapshot_.cohort(pod)) == &set_;
           });
  }

  // One step of a rolling update. With `maxSurge` the new pod starts beside the old one; otherwise
  // the old one is deleted first.
  void Roll(const NodeSet& looked_at, const std::vector<NodeId>& nodes, Slots& slots,
            std::vector<NodeId>& needing_pods) {
    const std::int64_t surge = Surge(progress_.suitable.Count());
    const auto is_available = [&](PodId pod) { return pod && control_.IsAvailable(pod, set_); };
    std::int64_t allowed = surge > 0 ? surge : MostUnavailable(progress_.suitable.Count());
    if (surge == 0) DropSurgedPods(looked_at, slots);
    // A node that should get no new pod still takes part for as long as it has one.
    std::vector<NodeId> all;
    for (const NodeId node : looked_at) {
      if (progress_.suitable.Contains(node)) continue;
      if (slots[node].current || slots[node].outdated || HasTerminatingPod(node))
        all.push_back(node);
    }
    all.insert(all.end(), nodes.begin(), nodes.end());
    allowed -= std::ranges::count_if(all, [&](NodeId node) {
      const auto [current, outdated] = slots[node];
      return surge > 0 ? current && outdated && !is_available(current)
                       : !is_available(current) && !is_available(outdated);
    });

    // The real controller gives up before its rolling update if it cannot create a missing pod.
    const bool may_start = !control_.IsRefused(set_.key);
    std::int64_t left = progress_.waiting.Count();
    for (const NodeId node : all) {
      const auto [current, outdated] = slots[node];
      if (outdated || !is_available(current)) progress_.busy.Insert(node);
      if (!outdated || strategy_.type() == "OnDelete") continue;
      const bool gets_pod = progress_.suitable.Contains(node);
      if (surge > 0 && !gets_pod && !current) {
        if (may_start && is_available(outdated)) control_.Delete(outdated);
        continue;
      }
      const bool starts = may_start && !current && (!is_available(outdated) || allowed-- > 0);
      if (starts && gets_pod) needing_pods.push_back(node);
      const bool is_replaced =
          current && (is_available(current) || !snapshot_.IsAvailable(outdated));
      if (is_replaced || (starts && (surge == 0 || !is_available(outdated)))) {
        control_.Delete(outdated);
      } else {
        ++left;
      }
      if (gets_pod && !current && !starts) {
        progress_.busy.Erase(node);
        progress_.waiting.Insert(node);
      }
    }
    control_.ClearStall(set_.key);
    if (left > 0) {
      control_.NoteStall(
          set_.key, fmt::format("The rollout of {} stalls with {} left.",
                                snapshot_.cluster().NameOf(set_.key), Counted(left, "old pod")));
    }
  }

  PodControl& control_;
  Snapshot& snapshot_;
  Dictionary& dictionary_;
  const Object& set_;
  const kube::Workload::Strategy& strategy_;
  const Shape& shape_;
  Symbol only_node_;
  DaemonSetController::Progress& progress_;
};

bool IsActivePodOf(const Snapshot& snapshot, PodId pod, const ObjectKey& set) {
  const Cohort& cohort = snapshot.cohort(pod);
  return cohort.controller.name == set.name && cohort.controller.kind == Kind::kDaemonSet &&
         cohort.namespace_name == set.namespace_name && snapshot.pod(pod).IsActive();
}

// The set's active pods that are on `nodes`, or are pending for one of them or for a node that is
// gone.
PodList PodsFor(const Snapshot& snapshot, const ObjectKey& set, const NodeSet& nodes,
                const PodList& pinned) {
  PodList pods;
  for (const NodeId node : nodes) {
    std::ranges::copy_if(snapshot.PodsOn(node), std::back_inserter(pods),
                         [&](PodId pod) { return IsActivePodOf(snapshot, pod, set); });
  }
  std::ranges::copy_if(pinned, std::back_inserter(pods), [&](PodId pod) {
    const NodeId node = snapshot.FindNode(snapshot.pod(pod).pinned_node);
    return (!node || nodes.Contains(node)) && IsActivePodOf(snapshot, pod, set);
  });
  return pods;
}

}  // namespace

const Shape& DaemonSetController::ShapeOf(const Object& set) {
  KnownShape& known = shapes_[set.key];
  if (known.message != set.message) {
    Dictionary& dictionary = control_.snapshot().dictionary();
    const CohortId cohort = TemplateCohort(control_.snapshot().cluster(), dictionary, set);
    known = {set.message, dictionary[WithSpec(dictionary, cohort, AddDaemonTolerations)].shape};
  }
  return *known.shape;
}

void DaemonSetController::Sync(const Object& set) {
  control_.revisions().StoreHistory(set);
  control_.ClearStall(set.key);
  rollouts_->erase(set.key);
  Progress progress;
  if (DaemonSetSync(control_, set, ShapeOf(set), progress)
          .Run(control_.snapshot().nodes(), control_.ownership().ActivePodsOf(set.key))) {
    rollouts_->emplace(set.key, std::move(progress));
  }
}

void DaemonSetController::SyncNodes(const PodControl::Touched& touched) {
  const Snapshot& snapshot = control_.snapshot();
  NodeSet changed;
  for (const Symbol name : touched.nodes) {
    if (const NodeId node = snapshot.FindNode(name)) changed.Insert(node);
  }
  PodList pinned;
  for (const PodId pod : snapshot.pending_pods()) {
    if (snapshot.pod(pod).pinned_node) pinned.push_back(pod);
  }
  for (const Object* set : snapshot.objects().OfKind(Kind::kDaemonSet)) {
    if (touched.workloads.contains(set->key) || set->metadata->has_deletion_timestamp()) continue;
    const auto rollout = rollouts_->find(set->key);
    if (control_.IsRefused(set->key)) {
      Sync(*set);  // The count of refused pods covers all nodes.
    } else if (rollout == rollouts_->end()) {
      Progress unused;
      DaemonSetSync(control_, *set, ShapeOf(*set), unused)
          .Run(changed, PodsFor(snapshot, set->key, changed, pinned));
    } else {
      DaemonSetSync sync(control_, *set, ShapeOf(*set), rollout->second);
      const NodeSet nodes = sync.WithNextStep(changed);
      if (sync.Run(nodes, PodsFor(snapshot, set->key, nodes, pinned))) continue;
      rollouts_->erase(rollout);
      control_.ClearStall(set->key);
    }
  }
}

}  // namespace plimsoll
