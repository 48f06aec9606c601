#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/daemon_set.h>
#include <plimsoll/engine/controllers/int_or_percent.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

// A daemon stays on a node that is sick or cordoned.
void AddDaemonTolerations(kube::PodSpec& spec) {
  const auto tolerate = [&](std::string_view condition, const char* effect) {
    const std::string key = fmt::format("node.kubernetes.io/{}", condition);
    EraseIf(*spec.mutable_tolerations(), [&](const kube::Toleration& each) {
      return each.key() == key && each.operator_() == "Exists" && each.effect() == effect;
    });
    kube::Toleration& toleration = *spec.add_tolerations();
    toleration.set_key(key);
    toleration.set_operator_("Exists");
    toleration.set_effect(effect);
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
  DaemonSetSync(PodControl& control, const Object& set)
      : control_(control),
        snapshot_(control.snapshot()),
        dictionary_(snapshot_.dictionary()),
        set_(set),
        shape_(*dictionary_[WithSpec(dictionary_,
                                     TemplateCohort(snapshot_.cluster(), dictionary_, set),
                                     AddDaemonTolerations)]
                    .shape),
        only_node_(dictionary_.InternIfAny(PodTemplateOf(set).spec().node_name())) {}

  void Run(const NodeSet& nodes, const PodList& pods) {
    Slots slots(pods.size());
    for (const PodId id : pods) {
      const Pod& pod = snapshot_.pod(id);
      const NodeId node = pod.node ? pod.node : snapshot_.FindNode(pod.pinned_node);
      if (node && MayStay(snapshot_.node(node))) {
        (control_.revisions().IsOutdated(id, set_) ? slots[node].outdated : slots[node].current) =
            id;
      } else if (node || pod.pinned_node) {
        control_.Delete(id);
      }
    }

    std::vector<NodeId> wanting;
    std::vector<NodeId> suitable;
    for (const NodeId node : nodes) {
      if (!Suits(snapshot_.node(node))) continue;
      suitable.push_back(node);
      if (!slots[node].current && !slots[node].outdated) wanting.push_back(node);
    }
    Roll(suitable, slots, wanting);

    control_.Satisfy(set_);
    if (wanting.empty()) return;
    control_.CreateOn(set_, wanting, [](kube::Pod& pod) {
      kube::PodSpec& spec = *pod.mutable_spec();
      AddDaemonTolerations(spec);
      spec.clear_node_name();
      if (spec.affinity().has_node_affinity())
        spec.mutable_affinity()->mutable_node_affinity()->clear_required();
    });
  }

 private:
  struct Slot {
    PodId current;
    PodId outdated;
  };
  using Slots = absl::flat_hash_map<NodeId, Slot>;

  bool MayStay(const Node& node) const {
    const auto evicts = [&](const Taint& taint) {
      return taint.effect == Effect::kNoExecute &&
             !Tolerates(dictionary_[shape_.tolerations], taint);
    };
    return Matches(dictionary_, dictionary_[shape_.selection], node) &&
           std::ranges::none_of(dictionary_[node.taints], evicts);
  }

  // On a node that has failed it would never start.
  bool Suits(const Node& node) const {
    return (!only_node_ || node.name == only_node_) && WantsDaemon(dictionary_, shape_, node) &&
           !HasTaint(dictionary_[node.taints], symbols::kUnreachable);
  }

  // With a surge, the new pod starts beside the old one; else in its place.
  void Roll(const std::vector<NodeId>& nodes, Slots& slots, std::vector<NodeId>& wanting) {
    const kube::Workload::Strategy& strategy = set_.As<kube::Workload>().spec().update_strategy();
    const kube::Workload::RollingUpdate& limits = strategy.rolling_update();
    const std::int64_t surge = ShareOf(limits.max_surge().text(), std::ssize(nodes), Rounding::kUp);
    const auto serves = [&](PodId pod) { return pod && snapshot_.IsAvailable(pod); };
    std::int64_t allowed =
        surge > 0 ? surge
                  : std::max<std::int64_t>(1, ShareOf(limits.max_unavailable().text(),
                                                      std::ssize(nodes), Rounding::kUp));
    allowed -= std::ranges::count_if(nodes, [&](NodeId node) {
      const auto [current, outdated] = slots[node];
      return surge > 0 ? current && outdated && !serves(current)
                       : !serves(current) && !serves(outdated);
    });

    std::int64_t left = 0;
    for (const NodeId node : nodes) {
      const auto [current, outdated] = slots[node];
      if (!outdated || strategy.type() == "OnDelete") continue;
      const bool starts = !current && (!serves(outdated) || allowed-- > 0);
      if (starts) wanting.push_back(node);
      if (serves(current) || (starts && (surge == 0 || !serves(outdated)))) {
        control_.Delete(outdated);
      } else {
        ++left;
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
  const Shape& shape_;
  Symbol only_node_;
};

bool IsRolling(PodControl& control, const Object& daemon_set) {
  return std::ranges::any_of(control.ownership().CohortsOf(daemon_set.key), [&](CohortId cohort) {
    return control.snapshot().census().HeadcountOf(cohort).active > 0 &&
           control.revisions().IsOutdated(cohort, daemon_set);
  });
}

}  // namespace

Sites::Sites(const Snapshot& snapshot, const std::set<Symbol>& node_names) {
  const auto add = [&](PodId pod) {
    const Cohort& cohort = snapshot.cohort(pod);
    if (cohort.controller.kind != Kind::kDaemonSet || !snapshot.pod(pod).IsActive()) return;
    pods[{Kind::kDaemonSet, cohort.namespace_name, cohort.controller.name}].push_back(pod);
  };
  for (const Symbol name : node_names) {
    const NodeId node = snapshot.FindNode(name);
    if (!node) continue;
    nodes.Insert(node);
    std::ranges::for_each(snapshot.PodsOn(node), add);
  }
  for (const PodId pod : snapshot.pending_pods()) {
    if (node_names.contains(snapshot.pod(pod).pinned_node)) add(pod);
  }
}

void SyncDaemonSet(PodControl& control, const Object& daemon_set, const Sites* changed) {
  const ObjectKey& key = daemon_set.key;
  // A rollout's limits are of all its nodes, and so is the count of the pods that are refused.
  if (changed == nullptr || control.IsRefused(key) || IsRolling(control, daemon_set)) {
    DaemonSetSync(control, daemon_set)
        .Run(control.snapshot().nodes(), control.ownership().ActivePodsOf(key));
  } else if (const auto own = changed->pods.find(key); own != changed->pods.end()) {
    DaemonSetSync(control, daemon_set).Run(changed->nodes, own->second);
  } else if (!changed->nodes.empty()) {
    DaemonSetSync(control, daemon_set).Run(changed->nodes, {});
  }
}

}  // namespace plimsoll
