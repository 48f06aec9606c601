#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/base/time.h>
#include <plimsoll/config/autoscaler_rules.h>

#include "plimsoll/base/stop.h"

// flags.cc says which flag sets each member, and what it means.
namespace plimsoll {

struct Bounds {
  std::int64_t min = 0;
  std::int64_t max = 0;
};

struct NamedBounds {
  std::string name;
  Bounds bounds;
  // It is from the autoscaler's own pod, so a name that matches nothing is no error.
  bool from_cluster = false;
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

  Duration delay_after_taint = std::chrono::seconds(5);
  Duration max_pod_eviction_time = std::chrono::minutes(2);
  int max_graceful_termination_seconds = 600;
};

struct ProvisioningOptions {
  Duration max_node_provision_time = std::chrono::minutes(15);
  Duration initial_backoff = std::chrono::minutes(5);
  Duration max_backoff = std::chrono::minutes(30);
  Duration backoff_reset_timeout = std::chrono::hours(3);
};

struct AutoscalerOptions {
  // Given by the user, or else worked out from the cluster; `rules` follows it.
  std::optional<AutoscalerVersion> version;
  std::string_view version_source;  // For people, where it is a guess.
  AutoscalerRules rules;
  bool found_in_cluster = false;

  std::string cloud_provider;
  std::string namespace_name = "kube-system";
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
  Duration max_node_startup_time = std::chrono::minutes(15);
  std::vector<std::string> startup_taints;
  std::vector<std::string> status_taints;
  bool force_daemon_sets = false;

  Duration scan_interval = std::chrono::seconds(10);
  std::optional<bool> frequent_loops;  // If absent, as `rules` say.
  ProvisioningOptions provisioning;
  ScaleDownOptions scale_down;

  // Flags that are in use and that bear on decisions in ways that Plimsoll does not model.
  std::vector<std::string> unmodelled_flags;
};

struct NodeGroupOptions {
  std::vector<NamedBounds> sizes;
  std::string label;
};

// Dollars an hour, for nodes with no known price: roughly the large clouds' on-demand lists.
struct Rates {
  double core = 0.033;
  double gibibyte = 0.004;
  double gpu = 0.8;
  double spot_factor = 0.35;
  double discount_percent = 0;  // Off these, and off a catalog's prices.
};

// The node label that tells on-demand capacity from spot.
struct CapacityLabel {
  std::string key;
  // The two values. If only `on_demand` is empty, every node that is not spot is on-demand; if both
  // are, they are whatever is usual for the key.
  std::string on_demand;
  std::string spot;
};

struct AdmissionOptions {
  std::vector<std::string> enable_plugins;
  std::vector<std::string> disable_plugins;
  int default_not_ready_toleration_seconds = 300;
  int default_unreachable_toleration_seconds = 300;

  CapacityLabel capacity_label;  // With no key, it is worked out from the cluster.
  bool water_level_cap = false;
};

// Those of kube-controller-manager and the descheduler, which only a simulation reads.
struct TimerOptions {
  Duration hpa_sync_period = std::chrono::seconds(15);
  Duration hpa_downscale_stabilization = std::chrono::minutes(5);
  double hpa_tolerance = 0.1;
  Duration node_monitor_grace_period = std::chrono::seconds(50);
  Duration descheduling_interval = std::chrono::minutes(5);
};

struct Options {
  std::optional<Time> now;
  std::uint64_t seed = 0;
  Rates rates;
  std::vector<std::string> catalogs;  // Paths.
  NodeGroupOptions node_groups;
  AutoscalerOptions autoscaler;
  AdmissionOptions admission;
  TimerOptions timers;
  std::stop_token stop;  // The request's, and no flag.
};

}  // namespace plimsoll
