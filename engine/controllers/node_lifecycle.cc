#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include <plimsoll/cluster/edit_nodes.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/node_lifecycle.h>

// Follows kubernetes/pkg/controller/nodelifecycle/node_lifecycle_controller.go and
// kubernetes/pkg/controller/tainteviction/taint_eviction.go.
namespace plimsoll {
namespace {

// How long the pod tolerates an unreachable node; absent if it does so forever.
std::optional<Duration> TolerationTimeOf(const Dictionary& dictionary, const Cohort& cohort) {
  const kube::PodSpec spec = Unpack(dictionary, cohort.key.spec);
  for (const kube::Toleration& each : spec.tolerations()) {
    if (!each.key().empty() && each.key() != dictionary[symbols::kUnreachable]) continue;
    if (!each.effect().empty() && each.effect() != "NoExecute") continue;
    if (each.operator_() != "Exists" && !each.value().empty()) continue;  // The taint has no value.
    if (!each.has_toleration_seconds()) return std::nullopt;
    return std::chrono::seconds(
        std::clamp<std::int64_t>(each.toleration_seconds(), 0, 1'000'000'000));
  }
  return Duration();
}

void WarnOfPodThatStays(Snapshot& snapshot, PodId pod) {
  snapshot.notes().Warn(
      fmt::format("{} tolerates an unreachable node without a time limit, so a pod of it stays on "
                  "a failed node and is not replaced.",
                  OwnerNameOf(snapshot.cluster(), pod)));
}

constexpr Taint kUnreachableNoExecute{symbols::kUnreachable, symbols::kEmpty, Effect::kNoExecute};

bool IsEvictionTaint(const Taint& taint) {
  return taint.key == symbols::kUnreachable && taint.effect == Effect::kNoExecute;
}

bool HasEvictionTaint(const Snapshot& snapshot, NodeId node) {
  return std::ranges::any_of(snapshot.dictionary()[snapshot.node(node).taints], IsEvictionTaint);
}

void SetEvictionTaint(Snapshot& snapshot, NodeId id, bool is_tainted) {
  Node node = snapshot.node(id);
  Taints taints = snapshot.dictionary()[node.taints];
  std::erase_if(taints, IsEvictionTaint);
  if (is_tainted) taints.push_back(kUnreachableNoExecute);
  node.taints = snapshot.dictionary().Intern(std::move(taints));
  snapshot.UpdateNode(id, node);
}

void WarnOfStoppedEvictions(Snapshot& snapshot, const ZoneHealth& health, const ZoneKey& zone) {
  if (health.IsEveryZoneDown()) {
    snapshot.notes().Warn("While every node is down, Kubernetes evicts no pod from any of them.");
    return;
  }
  snapshot.notes().Warn(fmt::format(
      "While 55% or more of the nodes {} are down, but not all, Kubernetes evicts no pod from "
      "them.",
      zone.second ? fmt::format("in {}", snapshot.dictionary()[zone.second]) : "without a zone"));
}

}  // namespace

NodeLifecycle::NodeLifecycle(Controllers& controllers, Cloud& cloud,
                             const ControllerOptions& options)
    : snapshot_(controllers.control().snapshot()),
      controllers_(controllers),
      cloud_(cloud),
      grace_period_(options.node_monitor_grace_period) {
  for (const NodeId node : snapshot_.nodes()) {
    if (IsUnreachable(snapshot_.dictionary(), snapshot_.node(node)) &&
        !HasEvictionTaint(snapshot_, node))
      spared_->emplace(node, controllers.now());
  }
}

void NodeLifecycle::Remove(NodeId node, EvictionCause cause, std::string reason) {
  controllers_.EvictAllFrom(node, cause);
  controllers_.NoteNode(node);
  spared_->erase(node);
  cloud_.Terminate(node);
  controllers_.control().record().removals.push_back({node, std::move(reason)});
}

void NodeLifecycle::StartEvictions(NodeId node, Time tainted, Present now) {
  for (const PodId pod : PodList(snapshot_.PodsOn(node))) {
    const Cohort& cohort = snapshot_.cohort(pod);
    if (cohort.IsItsNodesOwn() || snapshot_.pod(pod).IsTerminating()) continue;
    const std::optional<Duration> tolerated = TolerationTimeOf(snapshot_.dictionary(), cohort);
    if (!tolerated) {
      WarnOfPodThatStays(snapshot_, pod);
    } else if (now.waits_are_over) {
      controllers_.Evict(pod, EvictionCause::kNodeFailed);
    } else {
      evictions_->Set(pod, std::max(now.time, tainted + *tolerated));
    }
  }
}

void NodeLifecycle::TakeOverUnreachableNodes(Present now) {
  for (const NodeId node : snapshot_.nodes().ToVector()) {
    if (!HasEvictionTaint(snapshot_, node)) continue;
    Time tainted = now.time;
    for (const NodeCondition& each : snapshot_.dictionary()[snapshot_.node(node).conditions]) {
      if (each.type == symbols::Of("Ready") && each.since != kNoTime) tainted = each.since;
    }
    StartEvictions(node, tainted, now);
  }
}

void NodeLifecycle::Fail(std::span<const NodeId> nodes, Present now) {
  for (const NodeId node : nodes) {
    Failure& failure =
        failures_->try_emplace(node, Failure{snapshot_.node(node).allocatable}).first->second;
    if (failure.count++ > 0) continue;
    const bool is_evicting = HasEvictionTaint(snapshot_, node);
    MakeUnreachable(snapshot_, node, controllers_.now());
    if (!is_evicting) {
      SetEvictionTaint(snapshot_, node, false);
      spared_->emplace(node, now.time + grace_period_);
    }
    for (const PodId pod : PodList(snapshot_.PodsOn(node))) {
      snapshot_.SetStatus(pod, UnreadyStatus(snapshot_.dictionary()));
      controllers_.control().Touch(pod);
    }
    controllers_.NoteNode(node);
  }
  ResumeEvictions(now);
}

void NodeLifecycle::ResumeEvictions(Present now) {
  if (spared_->empty()) return;
  const ZoneHealth health(snapshot_);
  for (const auto& [node, earliest] : std::exchange(*spared_, {})) {
    const ZoneKey zone = ZoneKeyOf(snapshot_, node);
    const std::optional<Duration> interval = health.EvictionInterval(zone);
    if (!interval) {
      spared_->emplace(node, earliest);
      WarnOfStoppedEvictions(snapshot_, health, zone);
      continue;
    }
    Time& next = next_taints_->try_emplace(zone, now.time).first->second;
    const Time tainted = std::max({next, earliest, now.time});
    next = tainted + *interval;
    SetEvictionTaint(snapshot_, node, true);
    StartEvictions(node, tainted, now);
  }
}

void NodeLifecycle::Recover(NodeId id, Time now) {
  if (--failures_->at(id).count > 0) return;
  RemoveTaint(snapshot_, id, symbols::kUnreachable);
  Node node = snapshot_.node(id);
  node.allocatable = failures_->extract(id).mapped().allocatable;
  node.conditions = ReadyConditions(snapshot_.dictionary(), true, now);
  snapshot_.UpdateNode(id, node);
  for (const PodId pod : snapshot_.PodsOn(id)) evictions_->Set(pod, kNever);
  controllers_.NoteNode(id);
  spared_->erase(id);
  has_recovery_ = true;
}

void NodeLifecycle::RunOnce(Time now) {
  // Not in Recover, because the other nodes of one failure recover at the same moment.
  if (std::exchange(has_recovery_, false)) ResumeEvictions({now});
  while (const std::optional<PodId> pod = evictions_->TakeDue(now))
    controllers_.Evict(*pod, EvictionCause::kNodeFailed);
}

void NodeLifecycle::OnPodChange(PodId id) {
  if (evictions_->Next() != kNever && !snapshot_.pod(id).node) evictions_->Set(id, kNever);
}

void NodeLifecycle::OnNodeChange(NodeId id) {
  if (!snapshot_.node(id).removed) return;
  failures_->erase(id);
  spared_->erase(id);
}

}  // namespace plimsoll
