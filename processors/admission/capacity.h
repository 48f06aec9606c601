#pragma once

#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/config/options.h>
#include <plimsoll/proto/pod.pb.h>

namespace plimsoll::admission {

// On-demand or spot capacity, as an expression of node affinity.
class Capacity {
 public:
  static Capacity OnDemand(const CapacityLabel& label, Dictionary& dictionary);
  static Capacity Spot(const CapacityLabel& label, Dictionary& dictionary);

  // Both keep whatever the pod already asks for.
  void Require(kube::PodSpec& spec) const;
  void Prefer(kube::PodSpec& spec) const;

  // Whether the affinity of such pods allows them no other capacity.
  bool IsRequiredBy(const NodeSelection& selection) const;

 private:
  Capacity(const std::string& key, bool is_in, const std::string& value, Dictionary& dictionary);

  kube::Requirement expression_;
  Requirement compiled_;
};

// The label that the user gave, with its usual values if none were; else the first known one that a
// node or a node group has. Warns if none has it.
CapacityLabel ChooseCapacityLabel(Snapshot& snapshot, const CapacityLabel& given);

}  // namespace plimsoll::admission
