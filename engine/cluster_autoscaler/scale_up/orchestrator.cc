#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/text.h>
#include <plimsoll/engine/cluster_autoscaler/scale_up/expanders/expanders.h>
#include <plimsoll/engine/cluster_autoscaler/scale_up/orchestrator.h>
#include <plimsoll/engine/cluster_autoscaler/scale_up/pool_verdicts.h>
#include <plimsoll/processors/podlist/equivalence.h>

// Follows cluster-autoscaler/core/scaleup/orchestrator/orchestrator.go.
namespace plimsoll {

Orchestrator::Orchestrator(const ExpanderInputs& inputs, PredicateChecker& checker,
                           const ClusterAutoscalerPlugins& plugins)
    : snapshot_(inputs.snapshot),
      checker_(checker),
      options_(inputs.options),
      random_(inputs.random),
      estimator_(plugins.estimator(snapshot_, checker, options_.rules)),
      comparator_(snapshot_.dictionary(), options_) {
  for (const std::string& name : options_.expanders) {
    const auto* make = plugins.expanders.Find(name);
    if (make == nullptr) {
      throw InputError("--expander", fmt::format("{} is not one of {}", Quoted(name),
                                                 fmt::join(plugins.expanders.Names(), ", ")));
    }
    expanders_.push_back({name, (*make)(inputs)});
  }
  expanders_.push_back({"a draw", expanders::AtRandom(inputs)});
}

std::vector<Orchestrator::EligibleGroup> Orchestrator::FindEligibleGroups(
    const std::vector<PodList>& pods, const Templates& templates, const GrowthLimits& limits) {
  std::vector<CohortId> cohorts;  // None where the pod may fit differently from its cohort.
  cohorts.reserve(pods.size());
  for (const PodList& equivalent : pods) {
    const PodId pod = equivalent.front();
    cohorts.push_back(checker_.SharesFit(pod) ? snapshot_.pod(pod).cohort : CohortId());
  }
  std::vector<EligibleGroup> eligible_groups;
  for (const NodeGroupId group : snapshot_.groups()) {
    const std::optional<NodeTemplate>& node_template = templates[group];
    if (!node_template || limits.SkipReasonOf(group)) continue;
    EligibleGroup& eligible = eligible_groups.emplace_back(EligibleGroup{group, &*node_template});
    const Snapshot::Trial trial(snapshot_);
    const NodeId node = node_template->AddCopyTo(snapshot_);
    IdSet<CohortId>& excluded = exclusions_.Of(snapshot_, group, node_template->node);
    for (std::size_t i = 0; i < pods.size(); ++i) {
      if (cohorts[i] && excluded.Contains(cohorts[i])) continue;
      const PodFit& fit = checker_.FitOf(pods[i].front());
      if (fit.Fits(node)) {
        eligible.candidates.push_back(&pods[i]);
      } else if (cohorts[i] && fit.rejection().empty() &&
                 fit.KeepFixed(WordOf(node), BitOf(node)) == 0) {
        excluded.Insert(cohorts[i]);
      }
    }
  }
  return eligible_groups;
}

std::string Orchestrator::Dissimilarity(const EligibleGroup& chosen,
                                        const EligibleGroup& other) const {
  std::string difference = comparator_.Difference(*chosen.node_template, *other.node_template);
  if (difference.empty() && !std::ranges::includes(other.candidates, chosen.candidates)) {
    return "some of the pods do not fit its nodes";
  }
  return difference;
}

std::vector<NodeGroupId> Orchestrator::WithSimilar(
    const EligibleGroup& chosen, const std::vector<EligibleGroup>& eligible_groups) const {
  std::vector<NodeGroupId> groups = {chosen.group};
  if (!options_.balancing.enabled) return groups;
  for (const EligibleGroup& other : eligible_groups) {
    if (&other != &chosen && Dissimilarity(chosen, other).empty()) groups.push_back(other.group);
  }
  return groups;
}

const ScaleUpOption& Orchestrator::Choose(const std::vector<ScaleUpOption>& options,
                                          LoopReport* report) {
  std::vector<const ScaleUpOption*> left;
  left.reserve(options.size());
  for (const ScaleUpOption& option : options) left.push_back(&option);
  for (const auto& [name, expander] : expanders_) {
    if (left.size() == 1) break;
    for (std::size_t i = 0; report != nullptr && i < left.size(); ++i) {
      report->groups[left[i]->group].decided_by = name;
      report->groups[left[i]->group].measure = expander->Describe(*left[i]);
    }
    expander->Narrow(left);
  }
  return *left.at(0);
}

void Orchestrator::ReportCandidates(const std::vector<PodList>& pods,
                                    const std::vector<EligibleGroup>& eligible_groups,
                                    const Templates& templates, const GrowthLimits& limits,
                                    LoopReport& report) {
  std::vector<bool> fits_some_group(pods.size());
  for (const EligibleGroup& eligible : eligible_groups) {
    for (const PodList* equivalent : eligible.candidates) {
      fits_some_group[equivalent - pods.data()] = true;
      report.groups[eligible.group].candidate_count += static_cast<int>(equivalent->size());
    }
  }
  if (!report.wants_no_scale_up) return;
  PodList firsts;
  for (std::size_t i = 0; i < pods.size(); ++i) {
    if (fits_some_group[i]) continue;
    report.no_scale_up.push_back({pods[i]});
    firsts.push_back(pods[i].front());
  }
  auto verdicts = PoolVerdictsOf(snapshot_, checker_, templates, limits, firsts);
  for (std::size_t i = 0; i < firsts.size(); ++i)
    report.no_scale_up[i].verdicts = std::move(verdicts[i]);
}

std::vector<Increase> Orchestrator::ScaleUp(const PodList& pods, const Templates& templates,
                                            const GrowthLimits& limits, LoopReport* report) {
  const std::vector<PodList> equivalent =
      EquivalenceGroups(snapshot_, pods, options_.rules.equivalence_ignores_env);
  const std::vector<EligibleGroup> eligible_groups =
      FindEligibleGroups(equivalent, templates, limits);
  if (report != nullptr) ReportCandidates(equivalent, eligible_groups, templates, limits, *report);

  std::vector<ScaleUpOption> options;
  for (const EligibleGroup& eligible : eligible_groups) {
    if (eligible.candidates.empty()) continue;
    auto [node_count, helped] =
        estimator_->EstimateNodes(eligible.candidates, *eligible.node_template,
                                  limits.ForEstimate(WithSimilar(eligible, eligible_groups)));
    if (node_count == 0 || helped.empty()) continue;
    if (report != nullptr) {
      report->groups[eligible.group].node_count = node_count;
      report->groups[eligible.group].pods = helped;
    }
    options.push_back(
        {eligible.group, eligible.node_template->node, node_count, std::move(helped)});
  }
  if (options.empty()) return {};

  const ScaleUpOption& best = Choose(options, report);
  const EligibleGroup& chosen =
      *std::ranges::find(eligible_groups, best.group, &EligibleGroup::group);
  const ResourceBudget::Allowance allowed = limits.Cap(best.node_count, best.node);
  if (report != nullptr) {
    report->capped_by = allowed.limit.flag;
    report->groups[best.group].chosen = true;
    for (const EligibleGroup& other : eligible_groups) {
      if (!options_.balancing.enabled || &other == &chosen) continue;
      GroupReport& group = report->groups[other.group];
      group.dissimilarity = Dissimilarity(chosen, other);
      group.balanced = group.dissimilarity.empty();
    }
  }
  // The provider lists its groups in no set order, which decides who gets an odd node.
  std::vector<NodeGroupId> groups = WithSimilar(chosen, eligible_groups);
  std::erase(groups, best.group);
  random_.Shuffle(groups);
  groups.insert(groups.begin(), best.group);
  return Balance(snapshot_, groups, allowed.nodes);
}

}  // namespace plimsoll
