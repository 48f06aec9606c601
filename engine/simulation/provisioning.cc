#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/engine/simulation/provisioning.h>

namespace plimsoll {

Provisioning::Provisioning(Snapshot& snapshot, SimulatedCloud& cloud,
                           const ProvisioningOptions& options, std::optional<Duration> notice,
                           EventLog& log)
    : snapshot_(snapshot),
      cloud_(cloud),
      options_(options),
      notice_(notice),
      log_(log),
      groups_(snapshot.cluster().groups.size()) {}

void Provisioning::IncreaseSize(NodeGroupId group, int count, const Node& expected) {
  cloud_.IncreaseSize(group, count, expected);
  groups_[group].asked = now_;
}

Time Provisioning::DeadlineOf(NodeGroupId id, const TimedCloud& machines) const {
  if (groups_[id].asked == kNever) return kNever;
  Duration patience = snapshot_.group(id).overrides.max_node_provision_time.value_or(
      options_.max_node_provision_time);
  if (notice_ && machines.Shortage(id) > 0) patience = std::min(patience, *notice_);
  return groups_[id].asked + patience + Duration(1);
}

void Provisioning::BackOff(NodeGroupId id, int missing) {
  Group& group = groups_[id];
  if (now_ - group.last_failure > options_.backoff_reset_timeout) {
    group.back_off = options_.initial_backoff;
  } else if (now_ >= group.backed_off_until) {
    group.back_off = std::min(2 * group.back_off, options_.max_backoff);
  }
  log_.Mark("BackOff", snapshot_.group(id).name,
            fmt::format("{} did not come in {}; it is passed over for {}", Counted(missing, "node"),
                        FormatDuration(now_ - group.asked), FormatDuration(group.back_off)),
            missing);
  group.asked = kNever;
  group.last_failure = now_;
  group.backed_off_until = now_ + group.back_off;
  ++group.back_off_count;
}

void Provisioning::Review(Time now, const TimedCloud& machines) {
  now_ = now;
  for (const NodeGroupId id : snapshot_.groups()) {
    const int missing = snapshot_.group(id).size - machines[id].members;
    Time& asked = groups_[id].asked;
    if (missing <= 0) {
      asked = kNever;
    } else if (asked == kNever) {
      asked = now;  // Not by this autoscaler, which waits for them all the same.
    } else if (now >= DeadlineOf(id, machines)) {
      const bool is_refused = notice_ && machines.Shortage(id) > 0;
      const int given_up = is_refused ? machines.Shortage(id) : missing;
      BackOff(id, given_up);
      snapshot_.Resize(id, snapshot_.group(id).size - given_up);
    }
  }
}

Time Provisioning::NextWake(const TimedCloud& machines) const {
  Time next = kNever;
  for (const NodeGroupId id : snapshot_.groups()) {
    next = std::min(next, DeadlineOf(id, machines));
    if (!CanBoot(id)) next = std::min(next, groups_[id].backed_off_until);
  }
  return next;
}

}  // namespace plimsoll
