#include <plimsoll/cli/commands.h>
#include <plimsoll/cluster/prices.h>
#include <plimsoll/cluster/stay_reasons.h>
#include <plimsoll/formats/tables.h>

namespace plimsoll {
namespace {

using Measures = std::map<std::string, double>;

Measures MeasuresOf(const results::Show& show) {
  return {{"pending", show.pending_count()},
          {"nodes", show.nodes_size()},
          {"monthly-cost", show.cost().hourly() * kHoursInMonth}};
}

// With changes, only what they cause counts against them.
Measures MeasuresOf(const results::Plan& plan) {
  const auto count = [&](const auto& rows) {
    return static_cast<double>(std::ranges::count_if(
        rows, [&](const auto& row) { return !plan.has_changes() || row.caused_by_change(); }));
  };
  const results::Plan::Cost& cost = plan.cost();
  const double base = plan.has_changes() ? cost.hourly_without_changes() : cost.hourly_before();
  return {{"pending", count(plan.pending())},
          {"rejected", count(plan.rejected())},
          {"blocked", plan.blocked_size()},
          {"unsettled", plan.settled() ? 0 : 1},
          {"nodes", plan.node_count_after()},
          {"monthly-cost", cost.hourly_after() * kHoursInMonth},
          {"monthly-increase", (cost.hourly_after() - base) * kHoursInMonth}};
}

Measures MeasuresOf(const results::Admit& admit) {
  return {
      {"rejected", std::ranges::count(admit.objects(), false, &results::Admit::Object::allowed)}};
}

Measures MeasuresOf(const results::ExplainPods& explanation) {
  const auto fits_nowhere = [](const auto& pod) { return !pod.message().empty(); };
  return {{"pending", std::ranges::count_if(explanation.pods(), fits_nowhere)}};
}

Measures MeasuresOf(const results::ExplainNodes& explanation) {
  return {{"blocked", std::ranges::count(explanation.nodes(), stays::kBlockedByPod,
                                         &results::ExplainNodes::Node::reason)}};
}

Measures MeasuresOf(const results::ExplainScaleUp& explanation) {
  double hourly = 0;
  for (const results::Resize& each : explanation.increases()) hourly += each.hourly_cost_change();
  return {{"pending", explanation.remain_unschedulable_size()},
          {"monthly-increase", hourly * kHoursInMonth}};
}

Measures MeasuresOf(const results::Deschedule& cycle) {
  return {{"pending", std::ranges::count(cycle.evictions(), "Pending",
                                         &results::Deschedule::Eviction::outcome)},
          {"blocked", cycle.blocked_size()}};
}

template <typename Result>
Outcome OutcomeOf(Answer<Result> answer) {
  auto owned = std::make_unique<Result>(std::move(answer.result));
  Result& result = *owned;
  Measures measures = MeasuresOf(result);
  measures["warning"] = result.warnings_size();
  return {std::move(owned), std::move(answer.cluster),
          [&result](const results::Timings& timings) { *result.mutable_timings() = timings; },
          [&result](Page& page) {
            Render(result, page);
            page.List("Assumed: ", result.assumed());
          },
          std::move(measures)};
}

}  // namespace

std::span<const Command> Commands() {
  static const std::vector<Command> kCommands = {
      {"show",
       "What is here? Node groups, requests and cost",
       "  plimsoll show -f cluster.json\n"
       "  plimsoll show -f cluster.json -o json | jq '.nodes[] | select(.podCount > 50)'",
       {"pending"},
       {"nodes", "monthly-cost"},
       [](Cluster cluster, const Invocation& call) {
         return OutcomeOf(Show(std::move(cluster), call.request));
       }},
      {"plan",
       "Where does the cluster end up, as it is or after changes?",
       "  plimsoll plan -f cluster.json --scale all=max\n"
       "  plimsoll plan -f cluster.json --scale deploy/shop/web=3x --nodes=0:20:general\n"
       "  helm template shop ./chart | plimsoll plan -f cluster.json --apply - -n shop --fail-on "
       "pending\n"
       "  plimsoll plan -f cluster.json --fail topology.kubernetes.io/zone=eu-west-1a",
       {"pending", "rejected", "blocked", "unsettled"},
       {"nodes", "monthly-cost", "monthly-increase"},
       [](Cluster cluster, const Invocation& call) {
         return OutcomeOf(Plan(std::move(cluster), call.request));
       }},
      {"admit",
       "What does admission make of these manifests?",
       "  plimsoll admit -f cluster.json --apply web.yaml --fail-on rejected\n"
       "  plimsoll admit -f cluster.json --apply pod.yaml -o json | jq '.objects[].pod.spec'",
       {"rejected"},
       {},
       [](Cluster cluster, const Invocation& call) {
         return OutcomeOf(Admit(std::move(cluster), call.request));
       }},
      {"deschedule",
       "What does one descheduler cycle evict, and where do those pods land?",
       "  plimsoll deschedule -f cluster.json -f policy.yaml\n"
       "  plimsoll deschedule -f cluster.json -f policy.yaml --fail-on pending",
       {"pending", "blocked"},
       {},
       [](Cluster cluster, const Invocation& call) {
         return OutcomeOf(Deschedule(std::move(cluster), call.request));
       }},
      {"explain pods",
       "Why is a pod pending, and what would help?",
       "  plimsoll explain pods -f cluster.json\n"
       "  plimsoll explain pods shop/web-6d4b7-x2x9k -f cluster.json --per-node",
       {"pending"},
       {},
       [](Cluster cluster, const Invocation& call) {
         return OutcomeOf(ExplainPods(std::move(cluster), call.request, call.pods));
       }},
      {"explain nodes",
       "Why does a node not go away, and what does that cost?",
       "  plimsoll explain nodes -f cluster.json\n"
       "  plimsoll explain nodes ip-10-0-1-17.ec2.internal -f cluster.json\n"
       "  plimsoll explain nodes pool=batch -f cluster.json --scale-down-utilization-threshold=0.7",
       {"blocked"},
       {},
       [](Cluster cluster, const Invocation& call) {
         return OutcomeOf(ExplainNodes(std::move(cluster), call.request, call.nodes));
       }},
      {"explain scale-up",
       "What does the autoscaler's next loop do, and why?",
       "  plimsoll explain scale-up -f cluster.json\n"
       "  plimsoll explain scale-up -f cluster.json --until-stable --expander=price",
       {"pending"},
       {"monthly-increase"},
       [](Cluster cluster, const Invocation& call) {
         const ScaleUpQuestion question{.until_stable = call.until_stable,
                                        .names_pods = call.format.has_value()};
         return OutcomeOf(ExplainScaleUp(std::move(cluster), call.request, question));
       }},
  };
  return kCommands;
}

}  // namespace plimsoll
