#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/base/time.h>
#include <plimsoll/cloud/prices.h>
#include <plimsoll/config/bounds.h>
#include <plimsoll/config/platform.h>
#include <plimsoll/engine/autoscaling/node_health_options.h>
#include <plimsoll/engine/cluster_autoscaler/rules.h>

// flags.cc says which flag sets each member, and what it means.
namespace plimsoll {

struct NamedBounds {
  std::string name;
  Bounds bounds;
  // True if set in the autoscaler's own pod. A name that matches no group is then only a warning.
  bool from_cluster = false;
};

struct NodeGroupOptions {
  std::vector<NamedBounds> sizes;
  std::string label;
  // No flag sets these three.
  bool are_fixed = false;  // No Cluster Autoscaler runs, so each group keeps its size.
  Platform platform = Platform::kNone;
  AutoscalerRules rules;
};

struct BalancingOptions {
  bool enabled = false;
  double memory_difference_ratio = 0.015;
  double max_allocatable_difference_ratio = 0.05;
  double max_free_difference_ratio = 0.05;
  std::vector<std::string> ignore_labels;
  std::vector<std::string> labels;
};

struct ScaleDownOptions {
  bool enabled = true;
  bool unready_enabled = true;
  double utilization_threshold = 0.5;
  double gpu_utilization_threshold = 0.5;
  bool ignore_daemon_sets_utilization = false;
  bool ignore_mirror_pods_utilization = false;

  // These two follow from `simulates_devices` and the release.
  bool measures_devices = false;
  bool measures_counters = false;

  bool skip_nodes_with_system_pods = true;
  bool skip_nodes_with_local_storage = true;
  bool skip_nodes_with_custom_controller_pods = true;
  int min_replica_count = 0;
  Duration blocking_system_pod_timeout = std::chrono::hours(1);

  int max_parallelism = 10;
  int max_drain_parallelism = 1;
  int max_bulk_soft_taint_count = 10;

  Duration unneeded_time = std::chrono::minutes(10);
  Duration unready_time = std::chrono::minutes(20);
  Duration delay_after_add = std::chrono::minutes(10);
  Duration delay_after_delete{};
  Duration unremovable_node_recheck_timeout = std::chrono::minutes(5);
  bool delay_type_local = false;

  std::optional<bool> cordons;  // If absent, `rules.cordons_before_terminating` decides.
  Duration delay_after_taint = std::chrono::seconds(5);
  Duration max_pod_eviction_time = std::chrono::minutes(2);
  int max_graceful_termination_seconds = 600;
};

struct BackOffOptions {
  Duration max_node_provision_time = std::chrono::minutes(15);
  Duration initial_backoff = std::chrono::minutes(5);
  Duration max_backoff = std::chrono::minutes(30);
  Duration backoff_reset_timeout = std::chrono::hours(3);
};

// The priority expander's ConfigMap: regular expressions for groups' names, by priority.
using GroupPriorities = std::map<int, std::vector<std::string>>;

struct AutoscalerOptions {
  bool LoopsFrequently() const { return frequent_loops.value_or(rules.loops_frequently); }

  // Given by the user, or else worked out from the cluster; `rules` follows it.
  std::optional<AutoscalerVersion> version;

  AutoscalerRules rules;

  std::string cloud_provider;
  std::string namespace_name = "kube-system";
  NodeGroupOptions node_groups;
  std::vector<std::string> expanders = {"least-waste"};
  BalancingOptions balancing;

  int max_nodes_total = 0;
  int max_nodes_per_scaleup = 1000;
  Bounds cores_total = {0, 320'000};
  Bounds memory_total_gib = {0, 6'400'000};
  std::vector<NamedBounds> gpu_totals;
  bool enforce_node_group_min_size = false;

  int expendable_pods_priority_cutoff = -10;
  Duration new_pod_scale_up_delay{};
  std::vector<std::string> allowed_scheduler_names;
  std::vector<std::string> bypassed_scheduler_names;

  int ok_total_unready_count = 3;
  double max_total_unready_percentage = 45;
  NodeHealthOptions node_health;
  bool force_daemon_sets = false;
  bool simulates_devices = false;  // The release may overrule the flag.

  Duration scan_interval = std::chrono::seconds(10);
  std::optional<bool> frequent_loops;
  BackOffOptions back_off;
  ScaleDownOptions scale_down;

  // Flags that are in use and that bear on decisions in ways that Plimsoll does not model.
  std::vector<std::string_view> unmodelled_flags;

  // No flag sets the remaining members. The first three come from the autoscaler's ConfigMaps.
  GroupPriorities priorities;
  std::vector<GroupStatus> reported_groups;
  OwnStatus own_status;
  // The platform whose settings stand in for the flags; none where users set the flags themselves.
  Platform configured_by = Platform::kNone;
  Rates rates;  // For the price expander.
  // What was assumed or left out in working out these options. It goes only into the answers that
  // depend on the autoscaler.
  Notes notes;
};

}  // namespace plimsoll
