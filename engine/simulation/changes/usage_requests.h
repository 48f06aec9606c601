#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include <plimsoll/base/notes.h>
#include <plimsoll/cluster/compile/requests.h>
#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/cluster/usage.h>

namespace plimsoll {

// Works out the requests for --requests WORKLOAD=usage, and remembers what it had to leave alone.
class UsageRequests {
 public:
  // Throws InputError if the cluster has no usage at all.
  explicit UsageRequests(Snapshot& snapshot);

  // Why the workload's requests cannot be set from usage; empty if they can. Pass it to
  // FindWorkloads.
  std::string WhyNotFor(const Object& workload);

  // The requests that change, by container. `running` is the spec of the workload's pods, with what
  // admission and webhooks have added.
  std::map<std::string, Quantities> Of(const Object& workload, const kube::PodSpec& running);

  void AddNotes(Notes& notes) const;

 private:
  // In cores or bytes. `is_only` says that the pod has no other container.
  std::optional<double> Wanted(const std::string& workload, const std::string& container,
                               bool is_only, const std::string& resource);

  Snapshot& snapshot_;
  std::map<std::string, std::int64_t> measured_seconds_;
  bool follows_krr_report_ = false;
  // The workloads that keep some of their requests, by the reason.
  std::set<std::string> unmeasured_;
  std::set<std::string> partly_measured_;
  std::set<std::string> measured_as_whole_;
  std::set<std::string> scaled_by_hpa_;
  std::set<std::string> injected_;
  std::set<std::string> placeholders_;
};

}  // namespace plimsoll
