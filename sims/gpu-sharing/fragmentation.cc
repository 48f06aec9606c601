#include "fragmentation.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace gpu_sharing {

Fragmentation::Fragmentation(const std::vector<Task>& tasks, const std::vector<Machine>& machines) {
  std::map<std::tuple<int, int, int, std::string>, std::pair<int, const Task*>, std::greater<>>
      shapes;
  for (const Task& task : tasks) {
    auto& [count, example] = shapes[{task.cpu_milli, task.gpu_milli, task.gpus, task.models}];
    ++count;
    example = &task;
  }
  std::multimap<int, const Task*, std::greater<>> by_count;
  for (const auto& [shape, entry] : shapes) by_count.insert(entry);

  const auto all = static_cast<double>(tasks.size());
  double covered = 0;
  for (const auto& [count, task] : by_count) {
    if (covered >= 0.95 * all) break;
    covered += count;
    Typical& typical =
        typical_.emplace_back(Typical{task->cpu_milli, {task->demand()}, count / all});
    const std::vector<std::string> models = task->AcceptedModels();
    for (const Machine& machine : machines)
      typical.accepts.push_back(models.empty() || std::ranges::count(models, machine.model) > 0);
  }
  for (Typical& typical : typical_) typical.weight /= covered / all;
}

// A change of almost nothing truncates to a score of 49 or 50, so the order of addition matters.
// This is the authors': a sum for each reason, and then those in this order.
double Fragmentation::Of(std::size_t machine, std::int64_t free_cpu, const NodeGpus& gpus) const {
  enum Reason : std::uint8_t {
    kLacksBoth,
    kGpus,
    kLacksCpu,
    kNeedsNoGpu,
    kNeedsNoGpuLacksCpu,
    kWrongModel,
    kReasons
  };
  std::array<double, kReasons> sums{};
  for (const auto& [cpu_milli, need, weight, accepts] : typical_) {
    const bool has_cpu = free_cpu >= cpu_milli;
    int waste = gpus.total_free;
    Reason reason = kGpus;
    if (need.demand == 0) {
      reason = has_cpu ? kNeedsNoGpu : kNeedsNoGpuLacksCpu;
    } else if (!accepts[machine]) {
      reason = kWrongModel;
    } else if (!has_cpu) {
      reason = gpus.Holds(need) ? kLacksCpu : kLacksBoth;
    } else if (gpus.Holds(need)) {
      waste = 0;
      for (const int free : gpus.free) waste += free < need.of_each() ? free : 0;
    }
    sums[reason] += weight * waste;
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace gpu_sharing
