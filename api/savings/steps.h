#pragma once

#include <optional>
#include <string>
#include <vector>

#include <plimsoll/api/settling.h>
#include <plimsoll/engine/assembly/options.h>
#include <plimsoll/formats/advice/document.h>
#include <plimsoll/proto/savings.pb.h>

// The ways to save that `savings` tries. This header is not installed.
namespace plimsoll {

// A step that has been simulated.
struct Step {
  std::string kind;
  std::string action;
  Stage after;
  std::vector<AdviceFile> files;
  std::vector<std::string> cautions;  // Sentences on risks that the simulation does not measure.
  // The share of the bill that it must save, if it restarts most pods.
  double least_share = 0;
  // The spot and Arm CPU that the step plans for workloads that may run on them.
  SpecialCapacity due;
  results::Optimize::NodePoolChange node_pool_change;  // Only from WidenNodePools.
};

Options OptionsOf(const Stage& stage);

// Each of these returns the alternatives of one kind, whether or not they save. Gentler ones come
// first. There are none if the kind does not apply to the cluster.
std::vector<Step> RequestsFromUsage(const Stage& stage);
std::vector<Step> LiftBlockers(const Stage& stage);
std::vector<Step> TuneAutoscaler(const Stage& stage);
std::vector<Step> PackNodes(const Stage& stage);
std::vector<Step> ReplaceNodeGroups(const Stage& stage, const Cluster& origin,
                                    const OptimizeQuestion& question);
std::vector<Step> WidenNodePools(const Stage& stage, const OptimizeQuestion& question);
std::vector<Step> MoveToKarpenter(const Stage& stage);

// Why the step is not advised, whatever it saves; empty if there is no reason.
std::string WhyNotAdvised(const Stage& stage, const Step& step, const OptimizeQuestion& question);

struct StepChoice {
  std::optional<Step> advised;  // The one that saves most, of those that can be advised.
  std::optional<results::Savings::PassedOver> passed_over;  // One that would save more.
};

StepChoice BestStep(const Stage& stage, std::vector<Step> steps, const OptimizeQuestion& question);

}  // namespace plimsoll
