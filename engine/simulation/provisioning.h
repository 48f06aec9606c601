#pragma once

#include <plimsoll/engine/simulation/event_log.h>
#include <plimsoll/engine/simulation/timed_cloud.h>

namespace plimsoll {

// The cloud as the autoscaler knows it over time. It does not see that a group is sold out: it
// asks, waits for nodes that never come, and then backs off from that group for a while.
class Provisioning final : public Cloud {
 public:
  // `notice` is how soon the cloud admits that it has no machine, if it ever does. The references
  // outlive it.
  Provisioning(Snapshot& snapshot, SimulatedCloud& cloud, const ProvisioningOptions& options,
               std::optional<Duration> notice, EventLog& log);

  bool CanBoot(NodeGroupId group) const override { return groups_[group].backed_off_until <= now_; }
  bool CanDelete(NodeId node) const override { return cloud_.CanDelete(node); }
  void IncreaseSize(NodeGroupId group, int count, const Node& expected) override;

  // At the start of a loop: closes the requests that are met, and gives up those that are overdue.
  void Review(Time now, const TimedCloud& machines);
  Time NextWake(const TimedCloud& machines) const;

  int BackOffCountOf(NodeGroupId group) const { return groups_[group].back_off_count; }

 private:
  struct Group {
    Time asked = kNever;  // The last time, while a request is open.
    Time last_failure = kNoTime;
    Time backed_off_until = kNoTime;
    Duration back_off{};
    int back_off_count = 0;
  };

  Time DeadlineOf(NodeGroupId id, const TimedCloud& machines) const;
  void BackOff(NodeGroupId id, int missing);

  Snapshot& snapshot_;
  SimulatedCloud& cloud_;
  const ProvisioningOptions& options_;
  std::optional<Duration> notice_;
  EventLog& log_;
  Time now_ = kNoTime;
  IdVector<NodeGroupId, Group> groups_;
};

}  // namespace plimsoll
