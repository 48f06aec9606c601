#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <plimsoll/processors/admission/plugin.h>

namespace plimsoll {

// Why the API server would not store an object.
struct Refusal {
  std::string plugin;  // "Validation" for the API's own rules.
  std::string reason;  // In the API server's words.
};

// The API server's admission: defaults, then mutation, then validation. It reads the snapshot as it
// stands at each call, and changes nothing in it but its notes and its quotas' status.
class Admission {
 public:
  // The first two outlive it. Throws InputError for options that the API server would refuse.
  Admission(Snapshot& snapshot, const AdmissionOptions& options,
            const AdmissionRegistry& registry = DefaultAdmissionPlugins());

  // These edit the object as the API server would. After a refusal it is in no particular state.
  // A pod needs no name, and one that is admitted compiles.
  std::optional<Refusal> Admit(kube::Pod& pod);
  // It is an update if the snapshot has a class of that name.
  std::optional<Refusal> Admit(kube::PriorityClass& priority_class);

  // Whether the next pod just like this one, which has not been through Admit, may fare
  // differently because this one exists: under a quota, say.
  bool DependsOnSiblings(const kube::Pod& pod) const;

  // Keeps the quotas' usage true. `sign` is +1 for an admitted pod that now exists, and -1 for one
  // that no longer does. It replaces the ResourceQuota objects that it changes.
  void Charge(const kube::Pod& pod, int sign);

  // Does the quota controller's work for each quota whose status has not caught up with its spec,
  // as that of a hand-written one has not.
  void RecountQuotas();

 private:
  struct Step {
    std::string name;
    std::unique_ptr<AdmissionPlugin> plugin;
  };

  std::optional<Refusal> FirstRefusal(auto ask);

  Snapshot& snapshot_;
  std::vector<Step> steps_;
};

}  // namespace plimsoll
