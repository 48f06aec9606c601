#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/engine/karpenter/loops/actions.h>
#include <plimsoll/engine/karpenter/loops/untimed_loops.h>
#include <plimsoll/engine/karpenter/provisioning/provisioner.h>

namespace plimsoll::karpenter {
namespace {

// A cheap test that spares most calls the making of a ClusterState.
bool MayNeedNodes(const Context& context) {
  const Snapshot& snapshot = context.snapshot;
  if (!snapshot.pending_pods().empty() || context.options.KeepsStaticPools()) return true;
  for (const NodeId id :
       snapshot.nodes()) {  // NOLINT(readability-use-anyofallof): it is no standard range.
    if (HasTaint(context.dictionary[snapshot.node(id).taints], context.keys.disrupted.key))
      return true;
  }
  return false;
}

bool HasBootingNodes(const Context& context) {
  for (const NodeGroupId id : context.snapshot.groups()) {
    if (context.snapshot.group(id).type == NodeGroup::Type::kNodePool &&
        !context.cloud.BootingIn(id).empty())
      return true;
  }
  return false;
}

void NoteScheduledBudgets(const ClusterState& state) {
  std::vector<std::string> names;
  for (const Pool& pool : state.pools().all) {
    if (std::ranges::any_of(pool.spec.budgets,
                            [](const Budget& each) { return each.schedule.has_value(); }))
      names.emplace_back(state.context().dictionary[pool.spec.name]);
  }
  if (names.empty()) return;
  std::ranges::sort(names);
  state.context().snapshot.notes().Assume(
      fmt::format("The budgets of {} have schedules, and stay as they are at {} (--now).",
                  ListOf(names), FormatTime(state.now().time)));
}

}  // namespace

// Each pass's nodes start, and take their pods, before the next pass.
std::vector<ScaleUpRequest> UntimedLoops::Provision(Present now) {
  if (HasBootingNodes(context_) || !MayNeedNodes(context_)) return {};
  const ClusterState state(context_, now);
  return RequestsFor(state, RunProvisioning(state).claims);
}

std::vector<Disruption> UntimedLoops::Disrupt(Present now) {
  ClusterState state(context_, now);
  NoteScheduledBudgets(state);
  // A pod that stays pending has its node nominated again and again, so that wait never ends.
  if (PodList waiting = WaitingPods(state); !waiting.empty()) {
    DomainCounter counter(state);
    for (const auto& [pod, host] : RunPass(counter, std::move(waiting)).on_existing)
      state.Nominate(host);
  }

  std::vector<Disruption> disruptions = ForcedDeletions(state, /*repeats=*/true);
  commanded_.clear();
  if (const std::optional<Command> command =
          CommandFinder(state, /*needs_launch=*/true).FindFirst()) {
    commanded_ = disruptions.emplace_back(DisruptionFor(state, *command)).nodes;
    node_count_ = context_.snapshot.nodes().Count();
  }
  return disruptions;
}

// If a deletion before it has changed the cluster, the next round makes the command afresh.
bool UntimedLoops::Confirm(const Disruption& disruption) const {
  return disruption.nodes != commanded_ || context_.snapshot.nodes().Count() == node_count_;
}

}  // namespace plimsoll::karpenter
