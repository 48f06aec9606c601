#include <fmt/format.h>

#include <plimsoll/cluster/edit_nodes.h>
#include <plimsoll/engine/scaledown/deletion.h>
#include <plimsoll/engine/simulation/drains.h>
#include <plimsoll/engine/timeline/changes/each_change.h>
#include <plimsoll/processors/podlist/currently_drained_nodes.h>

namespace plimsoll {
namespace {

// kubectl would wait for ever. Whoever runs it goes on to the next node.
constexpr Duration kOperatorsPatience = std::chrono::hours(1);

}  // namespace

Drains::Drains(ControlPlane& plane, EventLog& log)
    : plane_(plane),
      snapshot_(plane.snapshot()),
      options_(plane.options().autoscaler.scale_down),
      log_(log) {
  for (const NodeId node : snapshot_.nodes()) {
    if (!IsBeingDrained(snapshot_.dictionary(), snapshot_.node(node))) continue;
    drains_.push_back({{node}, Ledger::kScaleDown, true, false, plane.now()});
  }
}

void Drains::ScaleDown(NodeId node, bool is_empty) {
  AddTaint(snapshot_, node, {symbols::kToBeDeleted});
  drains_.push_back(
      {{node}, Ledger::kScaleDown, true, is_empty, plane_.now() + options_.delay_after_taint});
}

void Drains::DrainInTurn(const std::vector<NodeId>& nodes, bool then_removes) {
  for (const NodeId node : nodes) SetCordon(snapshot_, node, true);
  drains_.push_back(
      {{nodes.begin(), nodes.end()}, Ledger::kDrained, then_removes, false, plane_.now()});
}

void Drains::CallOff(NodeId node) {
  SetCordon(snapshot_, node, false);
  for (Drain& drain : drains_) {
    if (!drain.then_removes) std::erase(drain.nodes, node);
  }
}

bool Drains::IsRemoving(NodeId node) const {
  return std::ranges::any_of(drains_, [&](const Drain& drain) {
    return drain.then_removes && std::ranges::count(drain.nodes, node) > 0;
  });
}

std::vector<Drains::Deletion> Drains::ScaleDownsUnderWay() const {
  std::vector<Deletion> deletions;
  for (const Drain& drain : drains_) {
    if (drain.cause == Ledger::kScaleDown && !drain.nodes.empty())
      deletions.push_back({drain.nodes.front(), drain.is_empty});
  }
  return deletions;
}

void Drains::OnNodeChange(NodeId id, const Node& /*before*/) {
  if (!snapshot_.node(id).removed) return;
  for (Drain& drain : drains_) std::erase(drain.nodes, id);
}

void Drains::Evict(PodId id, const Drain& drain) {
  plane_.controllers().Evict(id, drain.cause);
  Pod pod = snapshot_.pod(id);
  const Time latest =
      plane_.now() + std::chrono::seconds(options_.max_graceful_termination_seconds);
  if (drain.cause != Ledger::kScaleDown || pod.deleted <= latest) return;
  pod.deleted = latest;
  snapshot_.UpdatePod(id, pod);
}

bool Drains::Advance(Drain& drain, Time now) {
  const NodeId node = drain.nodes.front();
  const bool is_scale_down = drain.cause == Ledger::kScaleDown;
  const PodList pods = is_scale_down ? PodsToEvict(snapshot_, node, plane_.options().autoscaler)
                                     : PodsToDrain(snapshot_, node);
  if (pods.empty()) {
    log_.Tell(drain.then_removes ? "NodeRemoved" : "Drained", snapshot_.cluster().NameOf(node),
              "its pods are gone");
    if (drain.then_removes) plane_.RemoveNode(node, drain.cause);
    return true;
  }

  std::string refusal;
  for (const PodId pod : pods) {
    if (snapshot_.pod(pod).IsTerminating()) continue;
    if (std::string objection = plane_.controllers().control().budgets().Objection(pod);
        !objection.empty()) {
      refusal = std::move(objection);
      continue;
    }
    Evict(pod, drain);
    if (!is_scale_down) drain.gives_up = kNever;
  }
  const Duration patience = is_scale_down ? options_.max_pod_eviction_time : kOperatorsPatience;
  drain.gives_up = refusal.empty() ? kNever : std::min(drain.gives_up, now + patience);
  if (now < drain.gives_up) return false;

  log_.Mark("DrainGivenUp", snapshot_.cluster().NameOf(node), refusal);
  if (is_scale_down) {
    RemoveTaint(snapshot_, node, symbols::kToBeDeleted);
    plane_.controllers().NoteNode(node);
  } else {
    snapshot_.notes().Warn(fmt::format("The drain of {} was given up after an hour: {}.",
                                       snapshot_.cluster().NameOf(node), refusal));
  }
  return true;
}

void Drains::RunOnce(Time now) {
  for (Drain& drain : drains_) {
    while (!drain.nodes.empty() && drain.begins <= now) {
      const NodeId node = drain.nodes.front();
      if (!Advance(drain, now)) break;
      std::erase(drain.nodes, node);
      drain.gives_up = kNever;
    }
  }
  std::erase_if(drains_, [](const Drain& drain) { return drain.nodes.empty(); });
}

Time Drains::NextWake() const {
  Time next = kNever;
  for (const Drain& drain : drains_)
    next = std::min(next, drain.begins > plane_.now() ? drain.begins : drain.gives_up);
  return next;
}

}  // namespace plimsoll
