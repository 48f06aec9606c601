#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace plimsoll {

// A Cluster Autoscaler release, 1.MINOR. It embeds the scheduler of the same Kubernetes release.
struct AutoscalerVersion {
  int minor = 0;

  // Reads "1.31", "v1.31.5" or "v1.31.2-eks-7f9249a".
  static std::optional<AutoscalerVersion> Parse(std::string_view text);
  std::string ToString() const;
  friend auto operator<=>(AutoscalerVersion, AutoscalerVersion) = default;
};

inline constexpr AutoscalerVersion kOldestAutoscaler{31};
inline constexpr AutoscalerVersion kNewestAutoscaler{37};

// What differs between releases. The rest of Plimsoll asks these, and never for a version.
struct AutoscalerRules {
  static AutoscalerRules Of(AutoscalerVersion version);

  // Its scheduler counts what a resized container holds, and not only what its spec asks for.
  bool counts_resizes = false;
  // Its scheduler reads `spec.resources`.
  bool counts_pod_level_resources = false;
  // Its scheduler reserves the host ports of sidecars.
  bool counts_sidecar_ports = false;
  // See FilterOptions::loose_namespace_selectors.
  bool loose_namespace_selectors = false;
  // The estimator's order and least-waste take a pod's whole request, and not only its containers'.
  bool sizes_pods_by_whole_request = false;
  // A pod that hostname spread keeps off the estimator's last node tries all the other nodes.
  bool retries_hostname_spread = false;
  // Once the node limit has refused a node, the estimator only fills the nodes that it has.
  bool stops_at_node_limit = false;
  // Pods that differ only in their containers' `env` are equivalent.
  bool equivalence_ignores_env = false;
  // A member that is being drained is a group's template only as a last resort.
  bool avoids_draining_templates = false;
  // A member's template has no expendable pods, and has every system-node-critical DaemonSet.
  bool templates_follow_snapshot = false;
  // Templates carry the label cluster-autoscaler.kubernetes.io/template-node.
  bool labels_templates = false;
  // --max-node-startup-time and --allowed-scheduler-names exist.
  bool has_startup_and_scheduler_flags = false;
  // Every nominated pod is on its node from the start, and never in the pod list.
  bool binds_nominated_pods_first = false;

  // A node exactly at the utilisation threshold is underutilised.
  bool removes_nodes_at_threshold = false;
  // A node without allocatable CPU or memory stays, and does not count as idle.
  bool refuses_missing_allocatable = false;
  // A pod of kube-system keeps its node only until --blocking-system-pod-distruption-timeout.
  bool evicts_old_system_pods = false;
  // While a node's pods look for places it has no pod at all, and the taint that dooms it.
  bool taints_node_in_simulation = false;
  // `safe-to-evict: on-completion` keeps a node until the pod ends.
  bool waits_for_completion = false;

  // A loop that scales up still goes on to find unneeded nodes.
  bool finds_unneeded_after_scale_up = false;
  // The default of --frequent-loops-enabled.
  bool loops_frequently = false;
  // With an unneeded time of 0, a node goes in the loop that finds it.
  bool removes_without_waiting = false;
};

}  // namespace plimsoll
