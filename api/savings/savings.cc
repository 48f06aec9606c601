#include <algorithm>
#include <functional>
#include <limits>

#include <fmt/format.h>

#include <plimsoll/analysis/optimize/shortlist.h>
#include <plimsoll/api/savings/risk.h>
#include <plimsoll/api/savings/steps.h>
#include <plimsoll/base/text.h>

namespace plimsoll {
namespace {

// One way to save, and what is known of it.
struct Lever {
  std::function<std::vector<Step>(const Stage&)> steps;
  int tries_left = 0;
  bool replaces_nodes = false;  // At most one step that replaces every node is advised.

  StepChoice choice;  // From its last try.
  double saving = std::numeric_limits<double>::infinity();
  bool is_fresh = false;  // No step has been taken since that try.
};

std::vector<Lever> LeversFor(const Cluster& origin, const SavingsQuestion& question) {
  std::vector<Lever> levers = {
      {TuneAutoscaler, 3},
      {LiftBlockers, 6},
      {PackNodes, 2},
      {[&](const Stage& stage) { return WidenNodePools(stage, question.types); }, 8},
      {[&](const Stage& stage) { return ReplaceNodeGroups(stage, origin, question.types); }, 2,
       true}};
  if (question.allow_karpenter) levers.push_back({MoveToKarpenter, 2, true});
  return levers;
}

class SavingsSearch {
 public:
  SavingsSearch(Stage today, const SavingsQuestion& question)
      : question_(question), stage_(std::move(today)), notes_(stage_.cluster.notes) {
    result_.set_hourly_before(stage_.cost());
    result_.set_node_count_before(stage_.plan.node_count_after());
    result_.set_cost_estimated(stage_.plan.cost().estimated());
  }

  Answer<results::Savings> Run(const Cluster& origin) {
    StartWithRequests();
    std::vector<Lever> levers = LeversFor(origin, question_);
    while (Lever* lever = MostPromising(levers)) {
      if (!lever->is_fresh) {
        --lever->tries_left;
        lever->choice = BestStep(stage_, lever->steps(stage_), question_.types);
        lever->saving =
            lever->choice.advised ? stage_.cost() - lever->choice.advised->after.cost() : 0;
        lever->is_fresh = true;
        continue;
      }
      if (std::optional<Step> step = std::exchange(lever->choice.advised, std::nullopt))
        Take(std::move(*step));
      for (Lever& each : levers) {
        each.is_fresh = false;
        if (!each.replaces_nodes || !lever->replaces_nodes) continue;
        each.tries_left = 0;
        if (&each == lever) each.choice.passed_over.reset();
      }
    }
    for (const Lever& lever : levers) {
      if (lever.choice.passed_over) *result_.add_passed_over() = *lever.choice.passed_over;
    }
    return Finish();
  }

 private:
  // A step seldom saves more after another than before it. So a lever is tried again only when what
  // it last saved is the most. Returns null once none is left that might save.
  static Lever* MostPromising(std::vector<Lever>& levers) {
    Lever* best = nullptr;
    for (Lever& lever : levers) {
      const bool is_open = lever.is_fresh ? lever.saving > 0 : lever.tries_left > 0;
      if (is_open && (best == nullptr || lever.saving > best->saving)) best = &lever;
    }
    return best;
  }

  // Requests come first, since every other step is sized to them. Lower requests may free no node
  // until a later step does, so they are taken even if they save nothing yet.
  void StartWithRequests() {
    for (Step& step : RequestsFromUsage(stage_)) {
      const double saving = stage_.cost() - step.after.cost();
      std::string why_not = WhyNotAdvised(stage_, step, question_.types);
      if (why_not.empty() && saving < -1e-9) why_not = "the cluster then costs more";
      if (why_not.empty()) return Take(std::move(step));
      results::Savings::PassedOver& row = *result_.add_passed_over();
      row.set_action(step.action);
      row.set_hourly_saving(saving);
      row.set_why(why_not);
    }
  }

  void Take(Step step) {
    results::Savings::Step& row = *result_.add_steps();
    row.set_kind(step.kind);
    row.set_action(step.action);
    row.set_hourly_saving(stage_.cost() - step.after.cost());
    row.set_node_count_after(step.after.plan.node_count_after());
    risks_.Report(stage_, step, row);
    for (AdviceFile& file : step.files) {
      row.add_files(fmt::format("{:02}-{}/{}", result_.steps_size(), step.kind, file.name));
      row.add_contents(std::move(file.text));
    }
    const std::vector<Setting>& settings = step.after.request.settings;
    if (settings.size() > stage_.request.settings.size()) {
      for (const Setting& each : std::span(settings).subspan(stage_.request.settings.size())) {
        if (each.flag != "autoscaler")
          result_.add_flags(fmt::format("--{}={}", each.flag, each.value));
      }
    }
    // The other steps' notes repeat today's, or speak of groups that only the simulation has.
    if (step.kind == "requests" || step.kind == "karpenter" || step.kind == "node-groups")
      notes_.AddFrom(step.after.cluster.notes);
    stage_ = std::move(step.after);
    stage_.cluster.notes = {};
    result_.set_cost_estimated(result_.cost_estimated() || stage_.plan.cost().estimated());
  }

  Answer<results::Savings> Finish() {
    result_.set_hourly_after(stage_.cost());
    result_.set_node_count_after(stage_.plan.node_count_after());
    notes_.CopyTo(result_);
    stage_.cluster.notes = notes_;
    return {std::move(result_), std::move(stage_.cluster)};
  }

  const SavingsQuestion& question_;
  Stage stage_;
  Notes notes_;
  RiskMeter risks_;
  results::Savings result_;
};

}  // namespace

Answer<results::Savings> Savings(Cluster cluster, const Request& request,
                                 const SavingsQuestion& question) {
  Stage today = SettleStage(cluster, request);
  CheckQuestion(today.cluster, question.types);
  ShortlistTypes(*today.cluster.catalog, question.types);  // Refuses wrong filters at once.
  if (today.plan.node_count_after() == 0)
    throw InputError("the cluster has no nodes to save on; for manifests alone, use optimize");
  const Cluster origin = OriginOf(std::move(cluster), today);
  return SavingsSearch(std::move(today), question).Run(origin);
}

}  // namespace plimsoll
