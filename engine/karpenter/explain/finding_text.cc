#include <algorithm>
#include <chrono>
#include <cmath>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/readable_amounts.h>
#include <plimsoll/engine/apiserver/eviction.h>
#include <plimsoll/engine/karpenter/disruption/codes.h>
#include <plimsoll/engine/karpenter/explain/finding_text.h>
#include <plimsoll/engine/karpenter/explain/fit_status_text.h>

namespace plimsoll::karpenter {
namespace {

struct Words {
  std::string text;
  std::string message;
};

std::string TimeOfDay(Time time, Time now) {
  const std::string text = FormatTime(time);
  return time - now < std::chrono::hours(24) ? text.substr(11, 5) + " UTC" : text;
}

class FindingWriter {
 public:
  FindingWriter(Judge& judge, const Verdict& verdict, const Verdict::Finding& finding)
      : judge_(judge),
        state_(judge.state()),
        context_(state_.context()),
        dictionary_(context_.dictionary),
        candidate_(verdict.candidate),
        finding_(finding),
        pool_name_(dictionary_[state_.LabelOf(candidate_.host, context_.keys.pool)]) {}

  Words Write() {
    if (finding_.pod) return OfPod();
    if (finding_.move) {
      Words words = OfMove(*finding_.move);
      words.text += WaitingPodsClause(*finding_.move);
      return words;
    }
    return finding_.code == codes::kPoolBudget ? OfBudget() : OfNode();
  }

 private:
  Words OfPod() const {
    Snapshot& snapshot = context_.snapshot;
    if (finding_.code == codes::kDoNotDisrupt) {
      const Duration duration =
          context_.pods.TraitsOf(finding_.pod).protected_for.value_or(Duration::max());
      const std::string span =
          duration == Duration::max() ? "" : " for its first " + FormatDuration(duration);
      return {fmt::format("has the annotation {}{}", kDoNotDisruptAnnotation, span),
              fmt::format(R"(Pod has "{}" annotation (Pod={}))", kDoNotDisruptAnnotation,
                          snapshot.cluster().NameOf(finding_.pod))};
    }
    const std::span<const ObjectKey> keys =
        snapshot.census().BudgetsOf(snapshot.pod(finding_.pod).cohort);
    std::vector<std::string> names;
    for (const ObjectKey& key : keys)
      names.push_back(fmt::format("{}/{}", dictionary_[key.namespace_name], dictionary_[key.name]));
    if (finding_.code == codes::kSeveralBudgets) {
      return {
          fmt::format(
              "is under the disruption budgets {}, and the API server evicts no pod that has two",
              ListOf(names)),
          fmt::format("Eviction does not support multiple PDBs (PodDisruptionBudget(s)=[{}])",
                      fmt::join(names, " "))};
    }
    return {fmt::format("is under the budget {}, which {}", dictionary_[keys.front().name],
                        WhyBudgetAllowsNone(snapshot, keys.front(), finding_.pod)),
            fmt::format("Pdb prevents pod evictions (PodDisruptionBudget=[{}])", names.front())};
  }

  Words OfNode() const {
    const std::string_view code = finding_.code;
    const Host& host = state_[candidate_.host];
    if (code == codes::kNotManaged) return {"has no NodeClaim, so Karpenter does not manage it"};
    if (code == codes::kNotInitialized)
      return {"is not initialized" + StartText(host), "Node isn't initialized"};
    if (code == codes::kBeingDeleted)
      return {"is being deleted" + DrainText(), "Node is deleting or marked for deletion"};
    if (code == codes::kNominated)
      return {"is kept for a pending pod", "Node is nominated for a pending pod"};
    if (code == codes::kUnreachable) return {"cannot be terminated during the outage"};
    if (code == codes::kDoNotDisrupt)
      return {fmt::format("has the annotation {}", kDoNotDisruptAnnotation),
              fmt::format(R"(Disruption is blocked through the "{}" annotation)",
                          kDoNotDisruptAnnotation)};
    if (code == codes::kPoolNotFound)
      return {fmt::format("belongs to NodePool {}, which {}", pool_name_,
                          host.pool == nullptr ? "does not exist" : "is offered no instance type"),
              fmt::format("NodePool not found (NodePool={})", pool_name_)};
    if (code == codes::kStaticPool)
      return {fmt::format("is in NodePool {}, which has a fixed number of replicas", pool_name_)};
    if (code == codes::kTypeNotFound) {
      const std::string_view type =
          dictionary_[state_.LabelOf(candidate_.host, symbols::kInstanceType)];
      return {fmt::format("is of the type {}, which Karpenter is not offered", type),
              fmt::format(R"(Instance Type "{}" not found)", type)};
    }
    if (code == codes::kLabelMissing) {
      const std::string_view key =
          dictionary_[state_.LabelOf(candidate_.host, context_.keys.capacity_type)
                          ? symbols::kZone
                          : context_.keys.capacity_type];
      return {fmt::format("lacks the label {}", key),
              fmt::format(R"(Node does not have label "{}")", key)};
    }
    if (code == codes::kDisabled)
      return {fmt::format("is in NodePool {}, whose consolidateAfter is Never", pool_name_),
              fmt::format(R"(NodePool "{}" has consolidation disabled)", pool_name_)};
    if (code == codes::kNotEmpty)
      return {
          fmt::format("is not empty, and NodePool {} consolidates only WhenEmpty", pool_name_),
          fmt::format(R"(NodePool "{}" has consolidation policy WhenEmpty, but node is not empty)",
                      pool_name_)};
    return {fmt::format("had a pod come or go within the last {} (consolidateAfter)",
                        FormatDuration(host.pool->spec.consolidate_after.value_or(Duration())))};
  }

  // What a node that is not initialized still lacks.
  std::string StartText(const Host& host) const {
    const Node& node = context_.snapshot.node(host.node);
    for (const Amount& each : dictionary_[host.allocatable]) {
      if (AmountOf(dictionary_[node.allocatable], each.resource) == 0)
        return fmt::format(": its {} has not registered", dictionary_[each.resource]);
    }
    for (const Taint& taint : dictionary_[node.taints]) {
      if (!HasTaint(dictionary_[host.taints], taint.key))
        return fmt::format(": it still has the taint {}", dictionary_[taint.key]);
    }
    return "";
  }

  std::string DrainText() const {
    if (candidate_.pod_reasons.empty() || candidate_.has_grace_period) return "";
    const UnremovableCode& first = candidate_.pod_reasons.front();
    return fmt::format(", but its drain waits for {}, which has {}",
                       context_.snapshot.cluster().NameOf(first.pod),
                       first.code == codes::kDoNotDisrupt
                           ? fmt::format("the annotation {}", kDoNotDisruptAnnotation)
                           : "a disruption budget that allows none");
  }

  Words OfBudget() const {
    const Reason reason = finding_.reason.value_or(Reason::kUnderutilized);
    const Allowance& allowance = judge_.AllowanceFor(*candidate_.pool, reason);
    const Budget& budget = *allowance.strictest;
    const Time now = state_.now().time;
    std::string text = fmt::format("is held by a budget of NodePool {}, which ", pool_name_);
    if (budget.is_unreadable) {
      text += "has a schedule that Karpenter cannot read";
    } else if (allowance.allowed > 0) {
      text += fmt::format(
          "allows {} at a time; {} being deleted or not ready", Counted(allowance.allowed, "node"),
          allowance.unavailable == 1 ? "1 is" : WithCommas(allowance.unavailable) + " are");
    } else {
      text +=
          fmt::format("allows no disruption for {}{}", NameOf(reason),
                      budget.schedule ? " until " + TimeOfDay(NextChangeOf(budget, now), now) : "");
    }
    return {
        text,
        allowance.allowed > 0
            ? ""
            : fmt::format("No allowed disruptions for disruption reason {} due to blocking budget",
                          NameOf(reason))};
  }

  Words OfStranded(const Move& move) const {
    const PodId pod = move.stranded.pod;
    const std::string why = move.uninitialized
                                ? fmt::format("would go to {}, which is not initialized",
                                              dictionary_[state_[move.uninitialized].name])
                                : NearestFitStatusText(state_, pod, move.stranded.refusals);
    const std::string name = context_.snapshot.cluster().NameOf(pod);
    const bool is_drift = finding_.reason == Reason::kDrifted && candidate_.drift;
    return {fmt::format("{} a pod with no place: {} {}",
                        is_drift ? fmt::format("has drifted ({}), but would leave",
                                               candidate_.drift->reason)
                                 : "would leave",
                        name, why),
            fmt::format("Not all pods would schedule, {} => ...", name)};
  }

  // Karpenter plans a node's replacement together with the nodes for all the waiting pods.
  std::string WaitingPodsClause(const Move& move) const {
    if (move.refusal == codes::kNoPlace) return "";
    const auto is_waiting = [&](PodId pod) {
      return context_.snapshot.pod(pod).node != state_[candidate_.host].node;
    };
    const auto has_waiting = [&](const NewClaim& claim) {
      return std::ranges::any_of(claim.pods, is_waiting);
    };
    return std::ranges::any_of(move.replacements, has_waiting)
               ? "; Karpenter also counts the pods that already wait for a new node"
               : "";
  }

  Words OfMove(const Move& move) const {
    const std::string_view code = finding_.code;
    const auto count = static_cast<int>(std::min(move.figure, 1e9));
    if (code == codes::kNoPlace) return OfStranded(move);
    if (code == codes::kSeveralNodes)
      return {fmt::format("would need {} new nodes for its pods", count),
              fmt::format("Can't remove without creating {} candidates", count)};
    if (code == codes::kSpotToSpotOff)
      return {"is a spot node whose pods need a new node, and SpotToSpotConsolidation is off",
              "SpotToSpotConsolidation is disabled, can't replace a spot node with a spot node"};
    if (code == codes::kMinValues) {
      const int least =
          context_.table[move.replacements.front().requirements].Find(move.key)->min_values;
      return {
          fmt::format("has cheaper replacements with fewer than {} values of {} (minValues)", least,
                      dictionary_[move.key]),
          fmt::format(
              "Filtering by price: minValues requirement is not met for label(s) (label(s)=[{}])",
              dictionary_[move.key])};
    }
    if (code == codes::kFewSpotTypes) {
      return {fmt::format(
                  "has too few replacements: {} would do, and spot-to-spot consolidation needs {}",
                  Counted(count, "cheaper spot type"), kLeastSpotTypes),
              fmt::format("SpotToSpotConsolidation requires {} cheaper instance type options than "
                          "the current candidate to consolidate, got {}",
                          kLeastSpotTypes, count)};
    }
    if (code == codes::kSmallSaving)
      return {
          fmt::format("would save too little for the pods that it moves: its score is {:.2f}, and "
                      "Balanced needs {}",
                      move.figure, kLeastBalancedScore)};
    const std::string figures = std::isinf(move.figure)
                                    ? ""
                                    : fmt::format(
                                          ": it costs ${:.4g} an hour, and the cheapest new node "
                                          "for the pods that fit nowhere else ${:.4g}",
                                          candidate_.price, move.figure);
    return {"has no cheaper replacement" + figures, "Can't replace with a cheaper node"};
  }

  Judge& judge_;
  const ClusterState& state_;
  Context& context_;
  const Dictionary& dictionary_;
  const Candidate& candidate_;
  const Verdict::Finding& finding_;
  std::string_view pool_name_;
};

}  // namespace

UnremovableReason DescribeFinding(Judge& judge, const Verdict& verdict,
                                  const Verdict::Finding& finding) {
  Words words = FindingWriter(judge, verdict, finding).Write();
  return {.code = finding.code,
          .pod = finding.pod,
          .text = std::move(words.text),
          .message = std::move(words.message)};
}

}  // namespace plimsoll::karpenter
