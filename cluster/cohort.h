#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include <plimsoll/base/time.h>
#include <plimsoll/cluster/ids.h>
#include <plimsoll/cluster/kinds.h>
#include <plimsoll/cluster/shape.h>

namespace plimsoll {

// The owner reference with `controller: true`.
struct Controller {
  Symbol kind_name;
  Symbol name;
  Symbol uid;
  std::optional<Kind> kind;  // Absent for a kind that Plimsoll does not keep.

  explicit operator bool() const { return static_cast<bool>(name); }
};

struct ClaimUse {
  // The claim's name. For an ephemeral volume it is the volume's name, as each pod has its own
  // claim.
  Symbol name;
  bool ephemeral = false;
};

// A disk named in the pod itself. Pods on a node share one only if both mount it `shareable`.
struct InlineDisk {
  Symbol identity;
  bool shareable = false;
};

// An entry of `spec.resourceClaims`, which names a claim or a template. Both are none in an old
// saved file that lacks these fields.
struct DeviceClaimUse {
  Symbol entry;
  Symbol claim;
  Symbol claim_template;
};

// The pod group that a pod says it is in.
struct GangReference {
  std::optional<Kind> kind;  // Absent if there is none.
  Symbol name;               // None for a pod of Volcano's that names no group.
  // These two are for a Workload, in which each pair of them is a group.
  Symbol part;
  Symbol replica_key;
};

struct CohortKey {
  MetadataId metadata;  // Without the pod's name, uid and times.
  SpecId spec;          // Without its node.
  // The requests that a bound pod's status reports, for in-place resize. May be none.
  StatusId resize;
  auto Fields() const { return std::tie(metadata, spec, resize); }
};

// Pods that differ only in name, age, status and node, such as the pods of one ReplicaSet. A cohort
// holds whatever can be computed once for all of them, and selectors are matched against cohorts
// rather than pods. Cohorts are not the autoscaler's equivalence groups.
struct Cohort {
  CohortKey key;
  ShapeId shape_id;
  const Shape* shape = nullptr;

  Symbol namespace_name;
  LabelSetId labels;
  LabelSetId annotations;
  Controller controller;
  Symbol priority_class;  // None if unset, as is `runtime_class`.
  Symbol runtime_class;
  std::vector<TermId> terms;  // The ids of `shape->terms`.
  std::vector<ClaimUse> claims;
  std::vector<DeviceClaimUse> device_claims;
  GangReference gang;
  std::vector<InlineDisk> disks;
  std::vector<Symbol> local_volumes;  // The names of its hostPaths, and of its emptyDirs on disk.
  std::optional<Duration> scale_up_delay;
  std::int64_t grace_seconds = 0;

  // A DaemonSet owns the pod, or it has the autoscaler's daemonset-pod annotation.
  bool is_daemon = false;
  bool is_mirror = false;
  bool is_static = false;
  bool has_ephemeral_claims = false;
  bool has_pod_level_requests = false;
  bool has_sidecar_ports = false;
  bool containers_request_gpus = false;
  bool containers_request_cloud_tpus = false;
  bool runs_autoscaler = false;  // The Cluster Autoscaler.
  bool runs_karpenter = false;
  // The spec lacks requests or host ports that the API server would have defaulted.
  bool lacks_defaults = false;

  // DaemonSet pods and mirror pods come and go with their node, and never move to another.
  bool IsItsNodesOwn() const { return is_daemon || is_mirror; }
};

}  // namespace plimsoll
