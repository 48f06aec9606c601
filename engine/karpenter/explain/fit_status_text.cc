#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/readable_amounts.h>
#include <plimsoll/engine/karpenter/explain/fit_status_text.h>
#include <plimsoll/predicates/obstacles.h>

namespace plimsoll::karpenter {
namespace {

// Puts one refusal into words.
class FitStatusWriter {
 public:
  FitStatusWriter(const ClusterState& state, PodId pod, const FitStatus& refusal)
      : context_(state.context()),
        dictionary_(context_.dictionary),
        table_(context_.table),
        pod_(pod),
        refusal_(refusal),
        pool_(*refusal.pool),
        name_(fmt::format("NodePool {}", dictionary_[pool_.spec.name])) {}

  std::string Text() {
    switch (refusal_.type) {
      using enum FitStatus::Type;
      case kResourceClaims:
        return "has resourceClaims, for which Karpenter launches no node";
      case kNoTypes:
        return NoTypesText();
      case kTaint:
        return UntoleratedText();
      case kRequirement:
        return "requires " + ConflictText();
      case kVolume:
        return "has a volume that requires " + ConflictText();
      case kLabels:
        return LabelsText();
      case kOffering:
        return fmt::format("needs {}, for which {} has no available offering", OfferingKeyText(),
                           name_);
      case kResources:
        return ResourcesText();
      case kPorts:
        return fmt::format("needs a host port that a DaemonSet holds on every node of {}", name_);
      case kTopology:
        return TopologyText();
      case kMinValues:
        return fmt::format("leaves {} with fewer than {} values of {} (minValues)", name_,
                           table_[refusal_.have].Find(refusal_.key)->min_values,
                           dictionary_[refusal_.key]);
      case kReserved:
        return fmt::format("waits for a capacity reservation of {} that other NodeClaims hold",
                           name_);
      case kLimit:
        return LimitText();
      case kNone:
        break;
    }
    return "";
  }

 private:
  std::string NoTypesText() {
    if (pool_.offered->size() > 0 && pool_.offered->Suiting(pool_.requirements).empty() &&
        !pool_.offered->Meeting(pool_.requirements).empty())
      return fmt::format("gets no node from {}, all of whose offerings are unavailable", name_);
    return fmt::format("gets no node from {}, which matches too few instance types", name_);
  }

  std::string UntoleratedText() const {
    const Tolerations& tolerations = dictionary_
        [context_.pods.RulesOf(context_.snapshot.pod(pod_).cohort).demands.back().tolerations];
    const Taint* taint = FirstRepelling(dictionary_[pool_.spec.taints], tolerations);
    return fmt::format("does not tolerate the taint {} of {}",
                       taint != nullptr ? TaintText(dictionary_, *taint) : "PreferNoSchedule",
                       name_);
  }

  std::string ConflictText() const {
    const std::string wanted = KeyText(table_, refusal_.want, refusal_.key);
    const ValueSet* had = table_[refusal_.have].Find(refusal_.key);
    if (refusal_.key == symbols::kHostname) return wanted + ", which no new node has";
    if (had == nullptr) return fmt::format("{}, but {} does not set that label", wanted, name_);
    const ValueSet* of_pool = table_[pool_.requirements].Find(refusal_.key);
    if (of_pool == nullptr ||
        Meet(dictionary_, *of_pool, *table_[refusal_.want].Find(refusal_.key)))
      return fmt::format("{}, but the pod itself requires {}", wanted, SetText(dictionary_, *had));
    return fmt::format("{}, but the nodes of {} have {}", wanted, name_,
                       SetText(dictionary_, *of_pool));
  }

  std::string LabelsText() const {
    TypeSet left = pool_.types;
    for (const auto& [key, set] : table_[refusal_.have].entries) {
      if ((left &= pool_.offered->Meeting(key, set)).empty())
        return fmt::format("requires {}, which no instance type of {} has",
                           KeyText(table_, refusal_.have, key), name_);
    }
    return fmt::format("suits no instance type of {}", name_);
  }

  std::string OfferingKeyText() const {
    std::vector<std::string> parts;
    for (const Symbol key : {symbols::kZone, context_.keys.capacity_type, symbols::kInstanceType}) {
      if (table_[refusal_.have].Find(key) != nullptr)
        parts.push_back(KeyText(table_, refusal_.have, key));
    }
    return parts.empty() ? "an instance type" : ListOf(parts);
  }

  std::string ResourcesText() const {
    const TypeSet types = pool_.types & pool_.offered->Suiting(refusal_.have);
    std::vector<std::string> needs;
    for (const Amount& request : context_.pods.TraitsOf(pod_).requests) {
      TypeId best;
      types.ForEach([&](TypeId type) {
        if (!best || pool_.Room(type, request.resource) > pool_.Room(best, request.resource))
          best = type;
      });
      if (request.resource != kPodSlots) needs.push_back(AmountWithName(dictionary_, request));
      const std::int64_t most = best ? pool_.Room(best, request.resource) : 0;
      if (most >= request.value) continue;
      const std::string need = AmountWithName(dictionary_, request);
      if (most <= 0) return fmt::format("needs {}, which no instance type of {} has", need, name_);
      return fmt::format(
          "needs {}, but the largest type of {} that suits it, {}, has {} after DaemonSets", need,
          name_, dictionary_[(*pool_.offered)[best].name],
          AmountText(dictionary_, {request.resource, most}));
    }
    return fmt::format("needs {}, which no one instance type of {} has beside its DaemonSets",
                       ListOf(needs), name_);
  }

  std::string TopologyText() const {
    const TopologyRule& rule = context_.pods[refusal_.rule];
    const std::string_view key = dictionary_[rule.key];
    switch (rule.type) {
      case TopologyRule::Type::kSpread:
        return fmt::format("would exceed its maxSkew of {} over {} on any node that {} can launch",
                           rule.max_skew, key, name_);
      case TopologyRule::Type::kAffinity:
        return fmt::format("has an affinity for pods that are in no {} where {} can launch a node",
                           key, name_);
      case TopologyRule::Type::kAntiAffinity:
        return fmt::format(
            "has an anti-affinity for pods that are, or may come to be, in every {} where {} can "
            "launch a node",
            key, name_);
      case TopologyRule::Type::kInverse:
        break;
    }
    return fmt::format(
        "is repelled by the anti-affinity of pods in every {} where {} can launch a node", key,
        name_);
  }

  std::string LimitText() const {
    const std::string limit =
        refusal_.resource
            ? AmountWithName(dictionary_,
                             {refusal_.resource, AmountOf(pool_.spec.limits, refusal_.resource)})
            : Counted(pool_.spec.node_limit.value_or(0), "node");
    return fmt::format("would exceed its limit of {}", limit);
  }

  Context& context_;
  const Dictionary& dictionary_;
  RequirementTable& table_;
  PodId pod_;
  const FitStatus& refusal_;
  const Pool& pool_;
  std::string name_;
};

}  // namespace

std::string FitStatusText(const ClusterState& state, PodId pod, const FitStatus& refusal) {
  return FitStatusWriter(state, pod, refusal).Text();
}

std::string NearestFitStatusText(const ClusterState& state, PodId pod,
                                 std::span<const FitStatus> refusals) {
  if (refusals.empty()) return "gets no node, because no NodePool is ready";
  const FitStatus& nearest = *std::ranges::max_element(refusals, {}, &FitStatus::type);
  std::string text = FitStatusText(state, pod, nearest);
  if (nearest.type != FitStatus::Type::kLimit) return text;
  return fmt::format("fits a new node, but {} {}",
                     state.context().dictionary[nearest.pool->spec.name], text);
}

}  // namespace plimsoll::karpenter
