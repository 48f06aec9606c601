#include <algorithm>
#include <chrono>
#include <iterator>

#include <plimsoll/cluster/matching.h>
#include <plimsoll/engine/karpenter/loops/actions.h>
#include <plimsoll/engine/karpenter/loops/timed_loops.h>
#include <plimsoll/engine/karpenter/provisioning/provisioner.h>

// Follows karpenter/pkg/controllers/provisioning/batcher.go,
// pkg/controllers/disruption/controller.go and pkg/controllers/nodeclaim/podevents/controller.go.
namespace plimsoll::karpenter {
namespace {

using std::chrono::minutes;
using std::chrono::seconds;

constexpr Duration kLoopInterval = seconds(10);
constexpr Duration kRetryInterval = seconds(10);
constexpr Duration kValidationWait = seconds(15);
constexpr Duration kLongestRest = minutes(5);
constexpr Duration kPodEventSpacing = seconds(10);
constexpr Duration kInterruptedOfferingAvoided = minutes(3);

Duration NominationTime(const Options& options) {
  return std::max<Duration>(2 * options.batch_max, seconds(10));
}

}  // namespace

TimedLoops::TimedLoops(Context& context, Time start)
    : context_(context),
      start_(start),
      next_pass_(start + context.options.batch_idle),
      next_loop_(start) {
  rests_until_.fill(kNoTime);
}

void TimedLoops::OpenBatch(Time now) {
  batch_closes_ = std::min(batch_closes_, now + context_.options.batch_max);
  next_pass_ = std::min(now + context_.options.batch_idle, batch_closes_);
}

// A pod that stays pending opens a batch at intervals, which matters only after a change.
void TimedLoops::RetryPass(Time now) {
  if (batch_closes_ == kNever)
    next_pass_ = std::min(next_pass_,
                          std::max(now, last_pass_ + kRetryInterval) + context_.options.batch_idle);
}

void TimedLoops::Nominate(const ClusterState& state,
                          std::span<const std::pair<PodId, HostId>> placements) {
  for (const auto& [pod, host] : placements) {
    if (const NodeId node = state[host].node)
      memory_.nodes.Reach(node).nominated_until =
          state.now().time + NominationTime(context_.options);
  }
}

void TimedLoops::ForgetAvoidedOfferings(Time now) {
  while (!avoided_until_.empty() && avoided_until_.front() <= now) {
    avoided_until_.erase(avoided_until_.begin());
    memory_.avoided_offerings.erase(memory_.avoided_offerings.begin());
    RetryPass(now);
  }
}

std::vector<ScaleUpRequest> TimedLoops::Provision(Time now) {
  ForgetAvoidedOfferings(now);
  if (now < next_pass_) return {};
  last_pass_ = now;
  next_pass_ = batch_closes_ = kNever;

  const ClusterState state(context_, {now}, memory_);
  const Pass pass = RunProvisioning(state);
  Nominate(state, pass.on_existing);
  const auto has_pods = [](const NewClaim& claim) { return !claim.pods.empty(); };
  if (!pass.on_existing.empty() || std::ranges::any_of(pass.claims, has_pods)) RetryPass(now);
  return RequestsFor(state, pass.claims);
}

std::vector<Disruption> TimedLoops::DeleteInterrupted(Time now) {
  const ClusterState state(context_, {now}, memory_);
  std::vector<Disruption> deletions;
  for (const NodeId node : std::exchange(interrupted_, {})) {
    if (!context_.snapshot.nodes().Contains(node) || !state[state.HostOf(node)].claim) continue;
    deletions.push_back(ForcedDeletion(state, state.HostOf(node), EvictionCause::kNodeReclaimed,
                                       "the cloud is about to take it back"));
  }
  return deletions;
}

std::optional<Command> TimedLoops::Validated(const ClusterState& state, CommandFinder& finder,
                                             Waiting waiting) const {
  Move& move = waiting.command.move;
  std::vector<HostId> hosts;
  for (const Symbol name : waiting.nodes) {
    const NodeId node = context_.snapshot.FindNode(name);
    hosts.push_back(node ? state.HostOf(node) : HostId());
  }
  std::vector<Symbol> types;
  for (NewClaim& claim : move.replacements) {
    for (const TypeId type : claim.types) types.push_back((*claim.pool->offered)[type].name);
    // The pool may have changed, or its offerings.
    claim.pool = state.pools().Find(claim.pool->spec.name);
    if (claim.pool == nullptr) return std::nullopt;
    std::ranges::transform(types, claim.types.begin(),
                           [&](Symbol name) { return claim.pool->offered->Find(name); });
  }

  std::optional<std::vector<HostId>> left = finder.Validate(waiting.command.method, hosts, types);
  const auto launches = [&](const NewClaim& claim) {
    return NodeOfClaim(state, claim).has_value();
  };
  if (!left || !std::ranges::all_of(move.replacements, launches)) return std::nullopt;
  move.hosts = std::move(*left);
  return std::move(waiting.command);
}

// Returns a command that is ready to start. One that must wait goes into `waiting_`.
std::optional<Command> TimedLoops::RunMethods(const ClusterState& state) {
  const Time now = state.now().time;
  const std::array methods = MethodsInOrder(context_.rules);
  const auto* method = methods.begin();
  CommandFinder finder(state, /*needs_launch=*/true);
  if (waiting_) {
    method = std::ranges::find(methods, waiting_->command.method) + 1;
    if (std::optional<Command> command =
            Validated(state, finder, std::exchange(waiting_, {}).value()))
      return command;
    next_loop_ = NextTick(start_, kLoopInterval, now + Duration(1));
  }

  for (; method != methods.end(); ++method) {
    Time& rests_until = rests_until_.at(static_cast<std::size_t>(*method));
    if (now < rests_until) continue;
    std::optional<Command> command = finder.Find(*method);
    const bool is_drift = ReasonOf(*method) == Reason::kDrifted;
    if (!command) {
      if (!is_drift && finder.has_judged_all()) rests_until = now + kLongestRest;
      continue;
    }
    if (is_drift) {
      Nominate(state, command->move.on_existing);
      return command;
    }

    // The hosts' ids will be out of date when the wait ends.
    Waiting waiting{std::move(*command), state.shared_pools()};
    for (const HostId host : waiting.command.move.hosts) waiting.nodes.push_back(state[host].name);
    for (const auto& [pod, host] : waiting.command.move.on_existing)
      waiting.targets.push_back(state[host].name);
    waiting_ = std::move(waiting);
    next_loop_ = now + kValidationWait;
    break;
  }
  return std::nullopt;
}

// The first loop at which the passing of time alone may make a difference.
Time TimedLoops::NextLoopAfter(const ClusterState& state) const {
  const Time now = state.now().time;
  Time next = now + kLongestRest;
  const auto consider = [&](Time time) {
    if (time > now) next = std::min(next, time);
  };
  std::ranges::for_each(rests_until_, consider);
  for (const Host& host : state.hosts()) {
    consider(host.fresh_until);
    if (host.claim) consider(host.claim->ExpiryTime());
    if (memory_.nodes.Has(host.node)) consider(memory_.nodes[host.node].nominated_until);
  }
  for (const Pool& pool : state.pools().all) {
    for (const Budget& budget : pool.spec.budgets) consider(NextChangeOf(budget, now));
  }
  return NextTick(start_, kLoopInterval, next);
}

std::vector<Disruption> TimedLoops::Disrupt(Time now) {
  if (!interrupted_.empty()) return DeleteInterrupted(now);
  if (now < next_loop_) return {};
  const ClusterState state(context_, {now}, memory_);
  // The methods wait until these count against the budgets.
  if (std::vector<Disruption> forced = ForcedDeletions(state, /*repeats=*/false);
      !forced.empty() && std::exchange(last_forced_, now) != now)
    return forced;

  next_loop_ = kNever;
  const std::vector<Symbol> targets = waiting_ ? waiting_->targets : std::vector<Symbol>();
  const std::optional<Command> command = RunMethods(state);
  if (!waiting_) next_loop_ = std::min(next_loop_, NextLoopAfter(state));
  if (!command) return {};

  for (const Symbol name : targets) {
    if (const NodeId node = context_.snapshot.FindNode(name))
      memory_.nodes.Reach(node).nominated_until = now + NominationTime(context_.options);
  }
  std::vector<Disruption> disruptions = {DisruptionFor(state, *command)};
  next_loop_ = now;
  return disruptions;
}

Time TimedLoops::NextWake() const {
  return std::min(
      {next_pass_, next_loop_, avoided_until_.empty() ? kNever : avoided_until_.front()});
}

void TimedLoops::NoteChange(Time now) {
  rests_until_.fill(kNoTime);
  if (!waiting_) next_loop_ = std::min(next_loop_, NextTick(start_, kLoopInterval, now));
  if (!context_.snapshot.pending_pods().empty() || context_.options.KeepsStaticPools())
    RetryPass(now);
}

void TimedLoops::OnPodChange(Time now, PodId id, const Pod& before) {
  const Pod& pod = context_.snapshot.pod(id);
  if (pod.state != before.state || pod.deleted != before.deleted) {
    NoteChange(now);
    const NodeId node = pod.node ? pod.node : before.node;
    const bool is_event = pod.node || pod.state == Pod::State::kFinished || !before.IsTerminating();
    if (node && is_event && !context_.pods.TraitsOf(pod.cohort).is_of_daemon_set) {
      Time& last = memory_.nodes.Reach(node).last_pod_event;
      if (now >= last + kPodEventSpacing) last = now;
    }
  } else if (pod.node && pod.status != before.status && !waiting_) {
    // A pod that turns ready may free a disruption budget.
    next_loop_ = std::min(next_loop_, NextTick(start_, kLoopInterval, now));
  }
  if ((pod.status != before.status || pod.state != before.state) && IsUnschedulable(context_, id))
    OpenBatch(now);
}

void TimedLoops::OnNodeChange(Time now, NodeId id, const Node& before) {
  const Node& node = context_.snapshot.node(id);
  // The last pass counted on a new node while it booted.
  if (before.removed)
    memory_.nodes.Reach(id) = {.nominated_until = now + NominationTime(context_.options)};
  NoteChange(now);
  if (node.taints != before.taints &&
      HasTaint(context_.dictionary[node.taints], context_.keys.disrupted.key))
    OpenBatch(now);
}

void TimedLoops::OnInterruptionWarning(Time now, NodeId id) {
  interrupted_.push_back(id);
  Selector offering;
  for (const Symbol key : {symbols::kInstanceType, symbols::kZone, context_.keys.capacity_type})
    offering.Require({key,
                      Requirement::Operator::kIn,
                      {LabelOf(context_.dictionary, context_.snapshot.node(id), key)}});
  memory_.avoided_offerings.push_back(std::move(offering));
  avoided_until_.push_back(now + kInterruptedOfferingAvoided);
}

}  // namespace plimsoll::karpenter
