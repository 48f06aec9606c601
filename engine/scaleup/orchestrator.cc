#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/engine/scaleup/expanders/expanders.h>
#include <plimsoll/engine/scaleup/orchestrator.h>
#include <plimsoll/engine/scaleup/prospects.h>
#include <plimsoll/processors/podlist/equivalence.h>

namespace plimsoll {

Orchestrator::Orchestrator(const ExpanderInputs& inputs, PredicateChecker& checker,
                           const Plugins& plugins)
    : snapshot_(inputs.snapshot),
      checker_(checker),
      options_(inputs.options.autoscaler),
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

std::vector<Orchestrator::Contender> Orchestrator::FindContenders(const std::vector<PodList>& pods,
                                                                  const Templates& templates,
                                                                  const GrowthLimits& limits) {
  std::vector<CohortId> cohorts;  // None for a pod that cannot speak for its cohort.
  cohorts.reserve(pods.size());
  for (const PodList& equivalent : pods) {
    const PodId pod = equivalent.front();
    cohorts.push_back(checker_.SharesFit(pod) ? snapshot_.pod(pod).cohort : CohortId());
  }
  std::vector<Contender> contenders;
  for (const NodeGroupId group : snapshot_.groups()) {
    const std::optional<NodeTemplate>& node_template = templates[group];
    if (!node_template || limits.ObstacleTo(group)) continue;
    Contender& contender = contenders.emplace_back(Contender{group, &*node_template});
    const Snapshot::Trial trial(snapshot_);
    const NodeId node = node_template->AddCopyTo(snapshot_);
    IdSet<CohortId>& excluded = exclusions_.Of(snapshot_, group, node_template->node);
    for (std::size_t i = 0; i < pods.size(); ++i) {
      if (cohorts[i] && excluded.Contains(cohorts[i])) continue;
      const PodFit& fit = checker_.FitOf(pods[i].front());
      if (fit.Fits(node)) {
        contender.candidates.push_back(&pods[i]);
      } else if (cohorts[i] && fit.rejection().empty() &&
                 fit.KeepFixed(WordOf(node), BitOf(node)) == 0) {
        excluded.Insert(cohorts[i]);
      }
    }
  }
  return contenders;
}

std::string Orchestrator::Dissimilarity(const Contender& chosen, const Contender& other) const {
  std::string difference = comparator_.Difference(*chosen.node_template, *other.node_template);
  if (difference.empty() && !std::ranges::includes(other.candidates, chosen.candidates)) {
    return "some of the pods do not fit its nodes";
  }
  return difference;
}

std::vector<NodeGroupId> Orchestrator::WithSimilar(const Contender& chosen,
                                                   const std::vector<Contender>& contenders) const {
  std::vector<NodeGroupId> groups = {chosen.group};
  if (!options_.balancing.enabled) return groups;
  for (const Contender& other : contenders) {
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
                                    const std::vector<Contender>& contenders,
                                    const Templates& templates, const GrowthLimits& limits,
                                    LoopReport& report) {
  std::vector<bool> has_hope(pods.size());
  for (const Contender& contender : contenders) {
    for (const PodList* equivalent : contender.candidates) {
      has_hope[equivalent - pods.data()] = true;
      report.groups[contender.group].candidate_count += static_cast<int>(equivalent->size());
    }
  }
  PodList firsts;
  for (std::size_t i = 0; i < pods.size(); ++i) {
    if (has_hope[i]) continue;
    report.stranded.push_back({pods[i]});
    firsts.push_back(pods[i].front());
  }
  auto prospects = ProspectsOf(snapshot_, checker_, templates, limits, firsts);
  for (std::size_t i = 0; i < firsts.size(); ++i)
    report.stranded[i].prospects = std::move(prospects[i]);
}

std::vector<Increase> Orchestrator::ScaleUp(const PodList& pods, const Templates& templates,
                                            const GrowthLimits& limits, LoopReport* report) {
  const std::vector<PodList> equivalent = EquivalenceGroups(snapshot_, pods, options_.rules);
  const std::vector<Contender> contenders = FindContenders(equivalent, templates, limits);
  if (report != nullptr) ReportCandidates(equivalent, contenders, templates, limits, *report);

  std::vector<ScaleUpOption> options;
  for (const Contender& contender : contenders) {
    if (contender.candidates.empty()) continue;
    auto [node_count, helped] =
        estimator_->EstimateNodes(contender.candidates, *contender.node_template,
                                  limits.ForEstimate(WithSimilar(contender, contenders)));
    if (node_count == 0 || helped.empty()) continue;
    if (report != nullptr) {
      report->groups[contender.group].node_count = node_count;
      report->groups[contender.group].pods = helped;
    }
    options.push_back(
        {contender.group, contender.node_template->node, node_count, std::move(helped)});
  }
  if (options.empty()) return {};

  const ScaleUpOption& best = Choose(options, report);
  const Contender& chosen = *std::ranges::find(contenders, best.group, &Contender::group);
  const ResourceBudget::Allowance allowed = limits.Cap(best.node_count, best.node);
  if (report != nullptr) {
    report->capped_by = allowed.flag;
    report->groups[best.group].chosen = true;
    for (const Contender& other : contenders) {
      if (!options_.balancing.enabled || &other == &chosen) continue;
      GroupReport& group = report->groups[other.group];
      group.dissimilarity = Dissimilarity(chosen, other);
      group.balanced = group.dissimilarity.empty();
    }
  }
  return Balance(snapshot_, WithSimilar(chosen, contenders), allowed.nodes);
}

}  // namespace plimsoll
