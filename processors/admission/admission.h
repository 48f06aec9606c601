#pragma once

#include <optional>
#include <string>

#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/config/options.h>

namespace plimsoll {

namespace kube {
class Pod;
class PriorityClass;
}  // namespace kube

// Why the API server would not store an object.
struct Refusal {
  std::string plugin;
  std::string reason;  // In the API server's words.
};

// The API server's admission: defaults, then mutation, then validation. It reads the snapshot as it
// stands at each call, and changes nothing in it but its notes.
class Admission {
 public:
  // The arguments outlive it. Throws InputError for options that the API server would refuse.
  Admission(Snapshot& snapshot, const AdmissionOptions& options);

  // Edits the object as the API server would. After a refusal it is in no particular state.
  std::optional<Refusal> Admit(kube::Pod& pod);

  // Whether the next pod just like this one, which has not been through Admit, may fare
  // differently because this one exists: under a quota, say.
  bool DependsOnSiblings(const kube::Pod& pod) const;

  // Keeps the quotas' usage true. `sign` is +1 for an admitted pod that now exists, and -1 for one
  // that no longer does. It replaces the ResourceQuota objects that it changes.
  void Charge(const kube::Pod& pod, int sign);

 private:
  Snapshot& snapshot_;
};

}  // namespace plimsoll
