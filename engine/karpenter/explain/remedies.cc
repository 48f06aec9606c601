#include <algorithm>
#include <functional>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/edit_nodes.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/readable_amounts.h>
#include <plimsoll/engine/autoscaling/budget_fixes.h>
#include <plimsoll/engine/autoscaling/pod_fixes.h>
#include <plimsoll/engine/karpenter/disruption/codes.h>
#include <plimsoll/engine/karpenter/explain/remedies.h>

namespace plimsoll::karpenter {
namespace {

using PoolEdit = std::function<void(kube::NodePool::Spec&)>;

// `patch` is a JSON patch if it is a list, and otherwise a merge patch.
Remedy PatchPool(const Pool& pool, const std::string& action, const std::string& patch,
                 const PoolEdit& edit) {
  const std::string& name = pool.spec.source->metadata().name();
  const auto apply = [key = ObjectKey{Kind::kNodePool, symbols::kEmpty, pool.spec.name},
                      edit](Snapshot& snapshot) {
    Edit<kube::NodePool>(snapshot, *snapshot.objects().Find(key),
                         [&](kube::NodePool& edited) { edit(*edited.mutable_spec()); });
  };
  return {{"change", "NodePool",
           fmt::format("kubectl patch {} --type={} -p {}", ShellWord("nodepool/" + name),
                       patch.starts_with('[') ? "json" : "merge", ShellWord(patch)),
           apply},
          std::nullopt,
          fmt::format("{} NodePool {}", action, name)};
}

Remedy SetFlag(const std::string& flag, const std::string& value) {
  const std::string text = fmt::format("--{}={}", flag, value);
  return {
      {"set", "flag", text, [](Snapshot& /*snapshot*/) {}}, Setting{flag, value}, "set " + text};
}

Remedy ConsolidateUnderutilized(const Pool& pool) {
  return PatchPool(
      pool, "consolidate underutilized nodes in",
      R"({"spec": {"disruption": {"consolidationPolicy": "WhenEmptyOrUnderutilized"}}})",
      [](kube::NodePool::Spec& spec) {
        spec.mutable_disruption()->set_consolidation_policy("WhenEmptyOrUnderutilized");
      });
}

Remedy EnableConsolidation(const Pool& pool) {
  return PatchPool(
      pool, "turn on consolidation in", R"({"spec": {"disruption": {"consolidateAfter": "5m"}}})",
      [](kube::NodePool::Spec& spec) { spec.mutable_disruption()->set_consolidate_after("5m"); });
}

// Raises each budget that leaves nothing, so that it leaves one node.
std::vector<Remedy> RaiseBudgets(Judge& judge, const Pool& pool, Reason reason) {
  const Allowance& allowance = judge.AllowanceFor(pool, reason);
  const std::string nodes = std::to_string(allowance.unavailable + 1);
  if (allowance.strictest->is_unreadable) return {};
  if (pool.spec.source->spec().disruption().budgets().empty()) {
    return {PatchPool(
        pool, "raise the budget of",
        fmt::format(R"({{"spec": {{"disruption": {{"budgets": [{{"nodes": "{}"}}]}}}}}})", nodes),
        [=](kube::NodePool::Spec& spec) {
          spec.mutable_disruption()->clear_budgets();
          spec.mutable_disruption()->add_budgets()->set_nodes(nodes);
        })};
  }
  std::vector<int> places;
  std::vector<std::string> steps;
  for (int i = 0; i < std::ssize(pool.spec.budgets); ++i) {
    const std::optional<int> allowed =
        AllowedBy(pool.spec.budgets[i], reason, allowance.nodes, judge.state().now().time);
    if (!allowed || *allowed > allowance.unavailable) continue;
    places.push_back(i);
    steps.push_back(fmt::format(
        R"({{"op": "add", "path": "/spec/disruption/budgets/{}/nodes", "value": "{}"}})", i,
        nodes));
  }
  return {PatchPool(pool, "raise the budget of", fmt::format("[{}]", fmt::join(steps, ", ")),
                    [=](kube::NodePool::Spec& spec) {
                      for (const int place : places)
                        spec.mutable_disruption()->mutable_budgets(place)->set_nodes(nodes);
                    })};
}

// One remedy for each requirement on the size or family of the instance type. The architecture and
// the capacity type are left alone, since workloads may depend on them.
void AddWiderRequirements(const Pool& pool, std::vector<Remedy>& remedies) {
  const auto& requirements = pool.spec.source->spec().template_().spec().requirements();
  for (const std::string_view name : {"instance-size", "instance-cpu", "sku-cpu", "instance-memory",
                                      "instance-type", "instance-family"}) {
    for (int i = 0; i < requirements.size(); ++i) {
      const std::string& key = requirements[i].key();
      if (!key.ends_with(name)) continue;
      // The test keeps the patch from removing another requirement if the list has changed.
      const std::string patch = fmt::format(
          R"([{{"op": "test", "path": "{0}/key", "value": {1:?}}}, {{"op": "remove", "path": "{0}"}}])",
          fmt::format("/spec/template/spec/requirements/{}", i), key);
      remedies.push_back(PatchPool(
          pool, fmt::format("allow any {} in", name), patch, [i, key](kube::NodePool::Spec& spec) {
            auto& list = *spec.mutable_template_()->mutable_spec()->mutable_requirements();
            if (i < list.size() && list[i].key() == key) list.DeleteSubrange(i, 1);
          }));
    }
  }
}

// Raises a limit by the capacity of the node that is to be replaced.
std::optional<Remedy> RaiseLimit(const ClusterState& state, const FitStatus& refusal,
                                 const Host& host) {
  if (refusal.type != FitStatus::Type::kLimit || !refusal.resource) return std::nullopt;
  const Dictionary& dictionary = state.context().dictionary;
  const std::string resource(dictionary[refusal.resource]);
  const std::string amount =
      QuantityOf({refusal.resource, AmountOf(refusal.pool->spec.limits, refusal.resource) +
                                        AmountOf(dictionary[host.capacity], refusal.resource)})
          .ToString();
  return PatchPool(*refusal.pool, "raise the limit of",
                   fmt::format(R"({{"spec": {{"limits": {{{:?}: {:?}}}}}}})", resource, amount),
                   [=](kube::NodePool::Spec& spec) {
                     for (kube::Amount& limit : *spec.mutable_limits()) {
                       if (limit.key() == resource) limit.mutable_value()->set_text(amount);
                     }
                   });
}

bool HasPreferences(const ClusterState& state, HostId host) {
  const Snapshot& snapshot = state.context().snapshot;
  return std::ranges::any_of(state.PodsOn(host), [&](PodId pod) {
    const Shape& shape = snapshot.shape(pod);
    return !snapshot.cohort(pod).is_daemon &&
           (!shape.node_preferences.empty() ||
            std::ranges::count(shape.terms, Term::Role::kPreference, &Term::role) > 0 ||
            std::ranges::count(shape.spread, false, &SpreadConstraint::required) > 0);
  });
}

std::vector<Remedy> MoveRemedies(const ClusterState& state, const Candidate& candidate,
                                 const Move& move) {
  const Options& options = state.context().options;
  if (move.refusal == codes::kSpotToSpotOff)
    return {SetFlag("feature-gates", "SpotToSpotConsolidation=true")};
  if (move.refusal == codes::kSmallSaving) return {ConsolidateUnderutilized(*candidate.pool)};

  std::vector<Remedy> remedies;
  for (const FitStatus& refusal : move.stranded.refusals) {
    if (std::optional<Remedy> remedy = RaiseLimit(state, refusal, state[candidate.host]))
      remedies.push_back(std::move(*remedy));
  }
  if (move.refusal == codes::kNoPlace) return remedies;
  AddWiderRequirements(*move.replacements.front().pool, remedies);
  if (options.rules.has_preference_policy && !options.ignores_preferences &&
      HasPreferences(state, candidate.host))
    remedies.push_back(SetFlag("preference-policy", "Ignore"));
  return remedies;
}

Remedy UnprotectNode(const Context& context, NodeId id) {
  const auto apply = [id, key = context.keys.do_not_disrupt](Snapshot& snapshot) {
    SetAnnotation(snapshot, id, key, Symbol());
  };
  return {{"take do-not-disrupt off", "node",
           fmt::format("kubectl annotate {} {}-",
                       ShellWord("node/" + context.snapshot.cluster().NameOf(id)),
                       kDoNotDisruptAnnotation),
           apply}};
}

}  // namespace

std::vector<Remedy> RemediesFor(Judge& judge, const Verdict& verdict,
                                const Verdict::Finding& finding) {
  const ClusterState& state = judge.state();
  const Context& context = state.context();
  const Candidate& candidate = verdict.candidate;
  const std::string_view code = finding.code;
  if (finding.move) return MoveRemedies(state, candidate, *finding.move);
  if (code == codes::kDoNotDisrupt && !finding.pod)
    return {UnprotectNode(context, state[candidate.host].node)};
  if (code == codes::kPoolBudget)
    return RaiseBudgets(judge, *candidate.pool, finding.reason.value_or(Reason::kUnderutilized));
  if (code == codes::kNotEmpty) return {ConsolidateUnderutilized(*candidate.pool)};
  if (code == codes::kDisabled) return {EnableConsolidation(*candidate.pool)};

  std::optional<Fix> fix;
  if (code == codes::kDoNotDisrupt) {
    fix = AnnotatePod(context.snapshot, finding.pod, context.keys.do_not_disrupt, "");
    fix->verb = "take do-not-disrupt off";
  } else if (code == codes::kBudget) {
    fix = RelaxBudgets(context.snapshot, finding.pod);
  } else if (code == codes::kSeveralBudgets) {
    fix = KeepOneBudget(context.snapshot, finding.pod);
  }
  if (!fix) return {};
  return {Remedy{std::move(*fix)}};
}

}  // namespace plimsoll::karpenter
