#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/readable_amounts.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/karpenter/explain/describe_claim.h>
#include <plimsoll/engine/karpenter/explain/explain.h>
#include <plimsoll/engine/karpenter/explain/fit_status_text.h>
#include <plimsoll/engine/karpenter/loops/actions.h>
#include <plimsoll/engine/karpenter/provisioning/provisioner.h>

namespace plimsoll::karpenter {
namespace {

std::string IgnoredText(const std::string& why) {
  return "is ignored by Karpenter, because it " + why;
}

RaisableLimit RaisableLimitOf(const Context& context, const FitStatus& refusal) {
  const std::string pool(context.dictionary[refusal.pool->spec.name]);
  const std::string resource(refusal.resource ? context.dictionary[refusal.resource] : "nodes");
  const std::string prefix = fmt::format("{}:{}=", pool, resource);
  const std::int64_t current = refusal.resource
                                   ? AmountOf(refusal.pool->spec.limits, refusal.resource)
                                   : refusal.pool->spec.node_limit.value_or(0);

  const auto just_enough =
      [=, group = refusal.pool->group](const Cluster& grown) -> std::optional<Setting> {
    const ResourceId id = grown.dictionary.FindResource(resource);
    std::int64_t used = 0;
    for (const Node& node : grown.nodes) {
      if (!node.removed && node.group == group)
        used += resource == "nodes" ? 1 : AmountOf(grown.dictionary[node.capacity], id);
    }
    if (used <= current) return std::nullopt;
    return Setting{"node-pool-limit", prefix + QuantityOf({id, used}).ToString()};
  };
  const auto command = [=](const Cluster& /*grown*/, const Setting& needed) {
    const std::string patch = fmt::format(R"({{"spec": {{"limits": {{{:?}: {:?}}}}}}})", resource,
                                          needed.value.substr(prefix.size()));
    return fmt::format("kubectl patch {} --type=merge -p {}", ShellWord("nodepool/" + pool),
                       ShellWord(patch));
  };
  return {
      prefix, {"node-pool-limit", prefix + std::to_string(limits::kAmount)}, just_enough, command};
}

ScaleUpInfo InfoOf(const ClusterState& state, PodId pod, std::span<const FitStatus> refusals) {
  ScaleUpInfo info;
  if (refusals.empty()) info.ignored = NearestFitStatusText(state, pod, refusals);
  for (const FitStatus& refusal : refusals) {
    PoolVerdict verdict{.group = refusal.pool->group,
                        .node = {.group = refusal.pool->group},
                        .text = FitStatusText(state, pod, refusal)};
    if (refusal.type == FitStatus::Type::kLimit) {
      verdict.skipped = {SkipReason::Type::kOtherLimit};
      info.limits.push_back(RaisableLimitOf(state.context(), refusal));
    } else {
      verdict.status.reasons = {verdict.text};
      verdict.status.distance =
          static_cast<int>(FitStatus::Type::kNone) - static_cast<int>(refusal.type);
    }
    info.pools.push_back(std::move(verdict));
  }
  return info;
}

std::string ExpectationText(const ClusterState& state, HostId id) {
  const Host& host = state[id];
  if (!host.node) return "waits for a node that Karpenter has launched";
  return fmt::format("gets no new node, because Karpenter expects it to run on {}{}",
                     state.context().snapshot.cluster().NameOf(host.node),
                     host.is_initialized ? "" : ", which is not initialized");
}

void AddUnschedulable(const Snapshot& snapshot, PodId pod, std::vector<std::string> reasons,
                      std::string why, results::ExplainScaleUp& explanation) {
  results::ExplainScaleUp::Unschedulable& row = *explanation.add_remain_unschedulable();
  row.set_pod(snapshot.cluster().NameOf(pod));
  row.set_workload(WorkloadNameOf(snapshot.cluster(), snapshot.cohort(pod)));
  row.mutable_reasons()->Assign(reasons.begin(), reasons.end());
  row.set_why(std::move(why));
}

void DescribePass(const ClusterState& state, const Pass& pass, bool names_pods,
                  results::ExplainScaleUp& explanation) {
  Context& context = state.context();
  for (const NewClaim& claim : pass.claims)
    *explanation.add_node_claims() = DescribeClaim(state, claim, names_pods);
  for (const auto& [pod, refusals] : pass.unplaced) {
    std::vector<std::string> reasons;
    for (const FitStatus& each : refusals)
      reasons.push_back(fmt::format("{}: {}", context.dictionary[each.pool->spec.name],
                                    FitStatusText(state, pod, each)));
    AddUnschedulable(context.snapshot, pod, std::move(reasons),
                     NearestFitStatusText(state, pod, refusals), explanation);
  }

  int count = 0;
  int unmarked = 0;
  for (const PodId pod : context.snapshot.pending_pods()) {
    if (!IsUnschedulable(context, pod)) {
      ++unmarked;
      continue;
    }
    ++count;
    if (const std::string why = WhyIgnored(context, pod); !why.empty())
      AddUnschedulable(context.snapshot, pod, {IgnoredText(why)}, IgnoredText(why), explanation);
  }
  explanation.set_unschedulable_count(count);

  std::vector<std::string> hosts;
  for (const auto& [pod, host] : pass.on_existing)
    hosts.push_back(fmt::format("{}{}", context.dictionary[state[host].name],
                                state[host].is_initialized ? "" : " (not initialized)"));
  std::ranges::sort(hosts);
  hosts.erase(std::ranges::unique(hosts).begin(), hosts.end());
  std::vector<std::string> remarks;
  if (!hosts.empty())
    remarks.push_back(fmt::format("Karpenter expects {} to run on {}.",
                                  Counted(std::ssize(pass.on_existing), "pod"), ListOf(hosts, 2)));
  if (unmarked > 0)
    remarks.push_back(
        fmt::format("Karpenter leaves out {} that the scheduler has not marked Unschedulable.",
                    Counted(unmarked, "pending pod")));
  explanation.set_remark(fmt::format("{}", fmt::join(remarks, " ")));
}

}  // namespace

// The pods compete for room and for limits, so they are judged in one pass with all the others.
std::vector<ScaleUpInfo> ExplainPods(Context& context, Present now, std::span<const PodId> pods) {
  if (pods.empty()) return {};
  const Snapshot& snapshot = context.snapshot;
  const ClusterState state(context, now);
  PodList waiting = WaitingPods(state);
  for (const PodId pod : pods) {
    if (!IsUnschedulable(context, pod) && WhyIgnored(context, pod).empty()) waiting.push_back(pod);
  }
  DomainCounter counter(state);
  const Pass pass = RunPass(counter, std::move(waiting), {.explains = true});

  // A pod may stand for its whole cohort, so it is given the fate of any that fails.
  std::map<PodId, ScaleUpInfo> by_pod;
  std::map<CohortId, const Pass::Unplaced*> failures;
  std::map<PodId, const Pass::Unplaced*> own_failures;
  for (const Pass::Unplaced& each : pass.unplaced)
    failures[snapshot.pod(each.pod).cohort] = own_failures[each.pod] = &each;
  for (const auto& [pod, host] : pass.on_existing)
    by_pod[pod].ignored = ExpectationText(state, host);
  for (const NewClaim& claim : pass.claims) {
    for (const PodId pod : claim.pods)
      by_pod[pod].pools = {{.group = claim.pool->group, .node = {.group = claim.pool->group}}};
  }

  std::vector<ScaleUpInfo> infos;
  for (const PodId pod : pods) {
    const Pass::Unplaced* failure = own_failures[pod];
    if (failure == nullptr && snapshot.cohort(pod).claims.empty())
      failure = failures[snapshot.pod(pod).cohort];
    if (const std::string why = WhyIgnored(context, pod); !why.empty()) {
      infos.push_back({.ignored = IgnoredText(why)});
    } else {
      infos.push_back(failure != nullptr ? InfoOf(state, pod, failure->refusals) : by_pod[pod]);
    }
  }
  return infos;
}

std::vector<ScaleUpRequest> ExplainLoop(Context& context, Present now,
                                        results::ExplainScaleUp* explanation, bool names_pods) {
  const ClusterState state(context, now);
  if (state.HasUnlaunchedClaim()) {
    if (explanation != nullptr)
      explanation->set_remark("Karpenter waits until each of its NodeClaims has been launched.");
    return {};
  }
  const Pass pass = RunProvisioning(state, /*explains=*/explanation != nullptr);
  if (explanation != nullptr) DescribePass(state, pass, names_pods, *explanation);
  return RequestsFor(state, pass.claims);
}

}  // namespace plimsoll::karpenter
