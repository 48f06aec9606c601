#pragma once

#include <optional>
#include <string>
#include <vector>

#include <plimsoll/engine/planning/optimizer/label_use.h>
#include <plimsoll/engine/timeline/control_plane.h>

// What new nodes take over from today's, whatever their instance type.
namespace plimsoll {

// Nodes that are set apart by their taints, or by labels that pods select. The rest are one pool.
struct Pool {
  std::string name;  // Of a group that is in it today; empty for the rest.
  LabelSet labels;
  TaintsId taints{0};
  bool has_gpus = false;
  std::string gpu_model;  // That which `labels` speak of.
  DriversId drivers{0};
  Symbol kubelet_version;
  std::optional<int> disk_gib;
  std::vector<Pod> own_pods;  // Of each node, where no DaemonSet in the input makes them.
};

// The control plane's nodes, and those of Karpenter and the like, stay with their pods.
bool IsHeldFixed(const Dictionary& dictionary, const Node& node);

// From the nodes and the groups' templates. Where there are none, from what `pods` select.
std::vector<Pool> FindPools(ControlPlane& plane, const LabelUse& use, const PodList& pods);

// The labels of each zone that new nodes may be in: those `asked` for, else today's, else three if
// zones matter. Without zones, one empty set.
std::vector<LabelSet> FindZones(Snapshot& snapshot, const LabelUse& use,
                                std::span<const std::string> asked, bool must_have_zones);

}  // namespace plimsoll
