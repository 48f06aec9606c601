#pragma once

#include <cstdint>
#include <memory>

#include <plimsoll/base/time.h>
#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/engine/deschedule/plugin.h>
#include <plimsoll/engine/deschedule/report.h>

namespace plimsoll {

// Descheduler 0.36, with the DeschedulerPolicy that the cluster has when this is made.
class Descheduler {
 public:
  enum class Conflicts : std::uint8_t { kSkip, kReport };

  // Throws InputError for a policy that the real one would refuse. `snapshot` outlives it.
  explicit Descheduler(Snapshot& snapshot,
                       const DescheduleRegistry& plugins = DefaultDeschedulePlugins());
  Descheduler(const Descheduler&) = delete;
  Descheduler& operator=(const Descheduler&) = delete;
  ~Descheduler();

  // Whether there is a policy. Without one, a cycle does nothing.
  bool IsConfigured() const { return state_ != nullptr; }

  // Says what one cycle evicts, within the disruption budgets as their statuses stand. It leaves
  // the snapshot as it is: carrying out the evictions is for the caller.
  DescheduleReport RunOnce(Time now, Conflicts conflicts = Conflicts::kSkip);

 private:
  struct State;

  Snapshot& snapshot_;
  std::unique_ptr<State> state_;
};

}  // namespace plimsoll
