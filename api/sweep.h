#pragma once

#include <plimsoll/api/simulate.h>
#include <plimsoll/proto/sweep.pb.h>

// Which settings are best? All of these throw InputError.
namespace plimsoll {

struct SweepQuestion {
  // A value each: of a flag, a change, a scenario's time, or "file" for one more input.
  std::vector<Setting> vary;
  int seeds = 1;                     // From --seed on.
  std::optional<Scenario> scenario;  // Without one, each run is a plan.
  Progress progress;
};

// Runs every combination with every seed, on the threads of `request.reading`.
Answer<results::Sweep> Sweep(Cluster cluster, const Request& request,
                             const SweepQuestion& question);

// Its parts, for whoever has the runs made elsewhere.
std::size_t CountSweepRuns(const SweepQuestion& question);
results::Sweep::Run RunOfSweep(const Cluster& cluster, const Request& request,
                               const SweepQuestion& question, std::size_t index);
results::Sweep SummariseSweep(const SweepQuestion& question, std::vector<results::Sweep::Run> runs);

}  // namespace plimsoll
