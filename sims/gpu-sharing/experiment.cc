#include "experiment.h"

#include <cmath>
#include <numeric>

#include "gpus.h"
#include "policies.h"

namespace gpu_sharing {
namespace {

using plimsoll::NodeId;
using plimsoll::PodId;

constexpr const char* kModelLabel = "example.com/gpu-model";
constexpr const char* kScoreEveryNode = R"(
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
percentageOfNodesToScore: 100
)";

plimsoll::ClusterDraft::Texts Resources(int cpu_milli, int memory_mib, int gpu_milli) {
  return {{"cpu", std::to_string(cpu_milli) + "m"},
          {"memory", std::to_string(memory_mib) + "Mi"},
          {kGpuMilli, std::to_string(gpu_milli)}};
}

plimsoll::Cluster ClusterOf(const std::vector<Machine>& machines, const std::vector<Task>& tasks) {
  plimsoll::ClusterDraft draft;
  for (std::size_t row = 0; row < machines.size(); ++row) {
    const Machine& machine = machines[row];
    auto allocatable = Resources(machine.cpu_milli, machine.memory_mib, machine.gpus * kWholeGpu);
    allocatable["pods"] = "1000";
    draft.AddNode({.name = "node-" + std::to_string(row),
                   .labels = {{kModelLabel, machine.model}},
                   .allocatable = allocatable});
  }
  for (std::size_t row = 0; row < tasks.size(); ++row) {
    const Task& task = tasks[row];
    plimsoll::ClusterDraft::PodSpec pod{
        .name = "pod-" + std::to_string(row),
        .requests = Resources(task.cpu_milli, task.memory_mib, task.demand())};
    if (!task.models.empty()) pod.node_labels[kModelLabel] = task.AcceptedModels();
    draft.AddPod(pod);
  }
  draft.AddObjects(kScoreEveryNode);
  return draft.Build();
}

}  // namespace

Experiment::Experiment(const std::filesystem::path& folder, const std::string& pod_list)
    : machines_(ReadMachines(folder)),
      tasks_(ReadTasks(folder, pod_list)),
      draws_(ReadDraws(folder, pod_list)),
      fragmentation_(tasks_, machines_),
      cluster_(ClusterOf(machines_, tasks_)) {
  for (const auto& [seed, draw] : draws_) {
    if (draw.node_ranks.size() == machines_.size() && !draw.arrivals.empty() &&
        std::ranges::max(draw.arrivals) < tasks_.size())
      continue;
    throw plimsoll::InputError("is not of these nodes and pods").InFile("draws.jsonl.gz");
  }
}

Allocation Experiment::Run(std::string_view policy, std::uint64_t seed) const {
  const Draw draw = HasRecordedDraw(seed) ? draws_.at(seed) : MakeDraw(machines_, tasks_, seed);
  plimsoll::Random random(seed);
  plimsoll::Plugins plugins;
  plugins.filters.Add("GpuSharing", MakeGpuFilter);
  plugins.scorers = {
      {std::string(policy),
       {1, [&](plimsoll::Snapshot& snapshot, const plimsoll::ScoreOptions& /*options*/) {
          return MakePolicy(policy, snapshot, fragmentation_, random);
        }}}};
  // The authors' scheduler breaks ties in a fixed order, which packs nodes.
  plugins.tie_break = [&](const plimsoll::Snapshot& /*snapshot*/, PodId /*pod*/,
                          std::span<const NodeId> tied) {
    return std::ranges::min(tied, {}, [&](NodeId node) { return draw.node_ranks[node.index()]; });
  };
  plimsoll::Snapshot snapshot(cluster_);
  plimsoll::Scheduler scheduler(snapshot, seed, plugins);

  const auto percent_of = [capacity =
                               static_cast<double>(CapacityOf(machines_))](std::int64_t milli_gpu) {
    return 100 * static_cast<double>(milli_gpu) / capacity;
  };
  std::map<long, std::vector<double>> samples = {{0, {0}}};
  std::int64_t offered = 0;
  std::int64_t placed = 0;
  for (const std::size_t row : draw.arrivals) {
    const plimsoll::Pod pod = snapshot.pod(PodId(row));  // A row may arrive more than once.
    offered += tasks_[row].demand();
    if (scheduler.Schedule(snapshot.AddPod(pod))) placed += tasks_[row].demand();
    samples[std::lround(percent_of(offered))].push_back(std::round(100 * percent_of(placed)) / 100);
  }
  const std::vector<double>& last = samples.rbegin()->second;
  return {placed,
          std::accumulate(last.begin(), last.end(), 0.0) / static_cast<double>(last.size())};
}

}  // namespace gpu_sharing
