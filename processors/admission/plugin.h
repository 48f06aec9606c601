#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <plimsoll/base/registry.h>
#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/config/options.h>

namespace plimsoll {

namespace kube {
class Pod;
class PriorityClass;
}  // namespace kube

// The reason for refusing an object, if there is one.
using Objection = std::optional<std::string>;

// A step of the API server's admission. It belongs to one snapshot, and overrides what it needs.
// Every plugin has mutated a pod before the first validates it.
class AdmissionPlugin {
 public:
  virtual ~AdmissionPlugin() = default;

  virtual Objection Mutate(kube::Pod& /*pod*/) { return {}; }
  virtual Objection Validate(const kube::Pod& /*pod*/) { return {}; }
  virtual Objection ValidatePriorityClass(const kube::PriorityClass& /*candidate*/) { return {}; }

  // Whether it may treat the next such pod differently once this one exists. If no plugin says so,
  // one pod is admitted for all the replicas of a workload.
  virtual bool DependsOnSiblings(const kube::Pod& /*pod*/) const { return false; }
};

// The arguments outlive the plugin.
using AdmissionFactory =
    std::function<std::unique_ptr<AdmissionPlugin>(Snapshot&, const AdmissionOptions&)>;
using AdmissionRegistry = Registry<AdmissionFactory>;

// In the API server's order, those that are off by default included.
AdmissionRegistry DefaultAdmissionPlugins();

}  // namespace plimsoll
