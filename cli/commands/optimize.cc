#include <memory>

#include <plimsoll/base/limits.h>
#include <plimsoll/base/quantity.h>
#include <plimsoll/cli/commands/commands.h>
#include <plimsoll/cli/invocation.h>
#include <plimsoll/cli/values.h>
#include <plimsoll/cloud/prices.h>

namespace plimsoll {
namespace {

Measures MeasureOptimum(const results::Optimize& optimum) {
  return {{"pending", optimum.unplaced_size() + optimum.settled_pending_count()},
          {"stranded", optimum.unprotected_size()},
          {"nodes", optimum.node_count_settled()},
          {"monthly-cost", optimum.cost().hourly_settled() * kHoursInMonth}};
}

// "20%", "20" and "0.2" are the same.
double ReadShare(std::string_view text) {
  const bool is_percent = text.ends_with('%');
  double share = 0;
  ReadFlagValue(text.substr(0, text.size() - (is_percent ? 1 : 0)), share);
  return is_percent || share >= 1 ? share / 100 : share;
}

double NotNegative(std::string_view text, double amount) {
  if (amount < 0) ThrowIsNot(text, "an amount from 0 up");
  return amount;
}

double ReadCores(std::string_view text) {
  return NotNegative(text, Quantity::Parse(text).ToDouble());
}

// "64Gi" and "64" are the same.
double ReadGibibytes(std::string_view text) {
  return NotNegative(text,
                     ParseNumber(text).value_or(Quantity::Parse(text).ToDouble() / kGibibyte));
}

int ReadDiskSize(std::string_view text) {
  const double gibibytes = ReadGibibytes(text);
  if (gibibytes < 1 || gibibytes > 1e6) ThrowIsNot(text, "a size from 1 to 1,000,000 GiB");
  return static_cast<int>(gibibytes);
}

}  // namespace

std::vector<Argument> OptimizeArguments(const std::shared_ptr<OptimizeQuestion>& question) {
  using Text = const std::string&;
  using enum OptimizeQuestion::Survive;
  return {
      {"--max-groups", "N", "The most node groups [8, or as many as are needed]",
       [question](Text text) { question->max_groups = ReadCount(text, limits::kInstanceTypes); }},
      {"--headroom", "PERCENT", "Keep this share of each node's CPU and memory free [0]",
       [question](Text text) { question->headroom = ReadShare(text); }},
      {"--survive", "WHAT", "Keep room to lose any one node or zone",
       [question](Text text) {
         question->survive =
             ReadChoice<OptimizeQuestion::Survive>(text, {{"node", kNode}, {"zone", kZone}});
       }},
      {"--zones", "LIST", "Where nodes may be [today's zones]",
       [question](Text text) { ReadFlagValue(text, question->zones); }},
      {"--disk", "GIB", "Each node's disk size [today's, or the platform's default]",
       [question](Text text) { question->disk_gib = ReadDiskSize(text); }},
      Switch("--run-all-pods", "Run the pods that today's groups cannot, even at a higher cost",
             question->run_all_pods),
      Switch("--allow-any-architecture", "A workload may move between amd64 and arm64",
             question->allow_any_architecture),
      Switch("--allow-spot", "A workload may move between on-demand and spot",
             question->allow_spot),
      Switch("--allow-any-gpu-model", "A workload may move to another GPU",
             question->allow_any_gpu_model),
      Switch("--allow-burstable", "Also consider burstable types", question->allow_burstable),
      {"--families", "LIST", "Use only these instance families, such as m6i,c7*",
       [question](Text text) { ReadFlagValue(text, question->families); }},
      {"--exclude-families", "LIST", "Never use these instance families",
       [question](Text text) { ReadFlagValue(text, question->exclude_families); }},
      {"--min-cpu", "CORES", "Skip types with fewer cores",
       [question](Text text) { question->min_cpu = ReadCores(text); }},
      {"--max-cpu", "CORES", "Skip types with more cores",
       [question](Text text) { question->max_cpu = ReadCores(text); }},
      {"--min-memory", "GIB", "Skip types with less memory",
       [question](Text text) { question->min_memory_gib = ReadGibibytes(text); }},
      {"--max-memory", "GIB", "Skip types with more memory",
       [question](Text text) { question->max_memory_gib = ReadGibibytes(text); }},
  };
}

Command OptimizeCommand() {
  const auto question = std::make_shared<OptimizeQuestion>();
  return {
      .name = "optimize",
      .question = "What are the cheapest node groups for these workloads?",
      .examples =
          "  plimsoll optimize -f cluster.json --catalog aws.csv --save packed.json\n"
          "  plimsoll optimize -f manifests/ --catalog aws.csv --max-groups 2 --survive zone\n"
          "  plimsoll optimize -f cluster.json --catalog aws.csv --families 'm7*,c7*' --headroom "
          "15%",
      .fail_on = {"pending", "stranded"},
      .fail_above = {"nodes", "monthly-cost"},
      .arguments = OptimizeArguments(question),
      .prepare =
          [](Invocation& call) {
            call.needs_cluster =
                std::ranges::count(call.request.changes, Change::Type::kApply, &Change::type) == 0;
          },
      .run =
          [question](Cluster cluster, const Invocation& call) {
            return OutcomeOf(Optimize(std::move(cluster), call.request, *question), MeasureOptimum);
          }};
}

}  // namespace plimsoll
