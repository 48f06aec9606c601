#pragma once

#include <cstdint>
#include <string_view>

#include <plimsoll/base/quantity.h>
#include <plimsoll/cluster/ids.h>

// What the volume filters read from the storage objects.
namespace plimsoll {

inline constexpr std::string_view kBindCompletedAnnotation = "pv.kubernetes.io/bind-completed";
inline constexpr std::string_view kSelectedNodeAnnotation = "volume.kubernetes.io/selected-node";

// A bit for each mode.
using AccessModes = std::uint32_t;
inline constexpr AccessModes kReadWriteOncePod = 1;

struct Claim {
  Quantity size;
  Symbol storage_class;
  Symbol volume_mode;
  Symbol volume_name;    // May be none.
  Symbol selected_node;  // May be none.
  SelectorId selector;
  AccessModes access_modes = 0;
  bool bound = false;  // Having a `volume_name` is not enough: the binding must be complete.
  bool lost = false;
  bool terminating = false;
};

struct Volume {
  Quantity capacity;
  Symbol storage_class;
  Symbol volume_mode;
  Symbol driver;  // None unless it counts against a CSI driver's limit.
  Symbol handle;
  Symbol claim_namespace;  // None if there is no `claimRef`, as is `claim_name`.
  Symbol claim_name;
  LabelSetId labels;
  NodeSelectionId affinity;
  AccessModes access_modes = 0;
  bool available = false;
  bool released = false;  // Its claim has been deleted, and no other can have it.
  bool terminating = false;
};

struct StorageClass {
  Symbol driver;  // None if it cannot provision.
  NodeSelectionId topologies;
  bool waits_for_consumer = false;
};

struct StorageCapacity {
  Quantity largest_volume;
  Symbol storage_class;
  SelectorId nodes;
};

}  // namespace plimsoll
