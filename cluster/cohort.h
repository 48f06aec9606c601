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
  // The claim's name; for an ephemeral volume the volume's, since each pod has its own claim.
  Symbol name;
  bool ephemeral = false;
};

// A disk named in the pod itself. Pods on a node share one only if both mount it `shareable`.
struct InlineDisk {
  Symbol identity;
  bool shareable = false;
};

struct CohortKey {
  MetadataId metadata;  // Without the pod's name, uid and times.
  SpecId spec;          // Without its node.
  StatusId resize;      // What its containers hold, if it is on a node that says. May be none.
  auto Fields() const { return std::tie(metadata, spec, resize); }
};

// Pods that agree in all but their name, age, status and node: typically a ReplicaSet's. Whatever
// can be worked out once for all of them is here, and selectors are matched against cohorts rather
// than pods. Cohorts are not the autoscaler's equivalence groups.
struct Cohort {
  CohortKey key;
  ShapeId shape_id;
  const Shape* shape = nullptr;

  Symbol namespace_name;
  LabelSetId labels;
  LabelSetId annotations;
  Controller controller;
  Symbol priority_class;  // May be none, like the next.
  Symbol runtime_class;
  std::vector<TermId> terms;  // The shape's.
  std::vector<ClaimUse> claims;
  std::vector<InlineDisk> disks;
  std::vector<Symbol> local_volumes;  // The names of its hostPaths, and of its emptyDirs on disk.
  std::optional<Duration> scale_up_delay;
  std::int64_t grace_seconds = 0;

  bool is_daemon = false;  // As the autoscaler sees it: by its controller, or annotated so.
  bool is_mirror = false;
  bool is_static = false;
  bool has_ephemeral_claims = false;
  bool has_resource_claims = false;
  bool has_pod_level_requests = false;
  bool has_sidecar_ports = false;
  bool containers_request_gpus = false;
  bool containers_request_cloud_tpus = false;
  bool runs_autoscaler = false;
  // Requests or host ports, which the API server would have filled in.
  bool lacks_defaults = false;

  // Such a pod comes and goes with its node, and never moves.
  bool IsItsNodesOwn() const { return is_daemon || is_mirror; }
};

}  // namespace plimsoll
