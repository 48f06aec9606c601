#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/engine/cluster_autoscaler/flags.h>
#include <plimsoll/engine/cluster_autoscaler/unmodelled_flags.h>

// Follows cluster-autoscaler/config/flags/flags.go.
namespace plimsoll {
namespace {

void SetVersion(AutoscalerOptions& options, std::string_view text) {
  std::optional<AutoscalerVersion>& value = options.version;
  value = AutoscalerVersion::Parse(text);
  if (!value || *value < kOldestAutoscaler || *value > kNewestAutoscaler) {
    ThrowIsNot(text, fmt::format("a release from {} to {}", kOldestAutoscaler.ToString(),
                                 kNewestAutoscaler.ToString()));
  }
}

// MIN:MAX:GROUP, where GROUP may have colons.
void AddGroupSizes(AutoscalerOptions& options, std::string_view text) {
  const std::vector<std::string_view> parts = Split(text, ":");
  const bool has_name = parts.size() >= 3 && !parts[2].empty();
  const std::optional<Bounds> sizes = has_name ? ParseBounds(parts[0], parts[1]) : std::nullopt;
  if (!sizes) ThrowIsNot(text, "MIN:MAX:GROUP with 0 <= MIN <= MAX");
  options.node_groups.sizes.push_back(
      {std::string(text.substr(parts[0].size() + parts[1].size() + 2)), *sizes});
}

void AddGpuTotal(AutoscalerOptions& options, std::string_view text) {
  const std::vector<std::string_view> parts = Split(text, ":");
  const std::optional<Bounds> total =
      parts.size() == 3 ? ParseBounds(parts[1], parts[2]) : std::nullopt;
  if (!total) ThrowIsNot(text, "TYPE:MIN:MAX with 0 <= MIN <= MAX");
  std::erase_if(options.gpu_totals, [&](const NamedBounds& each) { return each.name == parts[0]; });
  options.gpu_totals.push_back({std::string(parts[0]), *total});
}

void SetExpanders(AutoscalerOptions& options, std::string_view text) {
  std::vector<std::string> names;
  ReadFlagValue(text, names);
  if (names.empty()) throw InputError("names no expander");
  options.expanders = std::move(names);
}

void SetFrequentLoops(AutoscalerOptions& options, std::string_view text) {
  ReadFlagValue(text, options.frequent_loops.emplace());
}

void SetCordons(AutoscalerOptions& options, std::string_view text) {
  ReadFlagValue(text, options.scale_down.cordons.emplace());
}

// This delay starts when tainting a node fails, which never happens here. The value is only
// checked.
void CheckDelayAfterFailure(AutoscalerOptions& /*options*/, std::string_view text) {
  ParseDuration(text);
}

std::vector<FlagRow<AutoscalerOptions>> MakeRows() {
  using enum Flag::Owner;
  using enum Flag::Use;
  using A = AutoscalerOptions;
  using B = BalancingOptions;
  using D = ScaleDownOptions;
  using P = BackOffOptions;
  static const std::string kVersionHelp = fmt::format(
      "The Cluster Autoscaler release to model, {} to {} [its image's tag, else the kubelets' "
      "version]",
      kOldestAutoscaler.ToString(), kNewestAutoscaler.ToString());
  std::vector<FlagRow<AutoscalerOptions>> rows = {
      {{"autoscaler-version", kPlimsoll, kValue, "X.Y", kVersionHelp}, SetVersion},
      {{"node-group-label", kPlimsoll, kValue, "KEY",
        "Group nodes by this label [their provider's]"},
       Sets<&A::node_groups, &NodeGroupOptions::label>},
      {{"nodes", kAutoscaler, kAdjustment, "MIN:MAX:GROUP", "A node group's sizes"}, AddGroupSizes},
      {{"expander", kAutoscaler, kValue, "NAMES",
        "A chain of least-waste, most-pods, least-nodes, priority, price, random [least-waste; "
        "random before 1.33]"},
       SetExpanders},
      {{"autoscaler-namespace", kAutoscaler, kValue, "NAME",
        "Where its ConfigMaps are; its own flag is --namespace [kube-system]"},
       Sets<&A::namespace_name>},
      {{"cloud-provider", kAutoscaler, kValue, "NAME",
        "aws, gce and azure leave labels of their own out of balancing"},
       Sets<&A::cloud_provider>},
      {{"max-nodes-total", kAutoscaler, kValue, "N", "The most nodes in the cluster [0: no limit]"},
       Sets<&A::max_nodes_total>},
      {{"max-nodes-per-scaleup", kAutoscaler, kValue, "N", "The most nodes in one loop [1000]"},
       Sets<&A::max_nodes_per_scaleup>},
      {{"cores-total", kAutoscaler, kValue, "MIN:MAX", "Cores in the cluster [0:320000]"},
       Sets<&A::cores_total>},
      {{"memory-total", kAutoscaler, kValue, "MIN:MAX", "GiB in the cluster [0:6400000]"},
       Sets<&A::memory_total_gib>},
      {{"gpu-total", kAutoscaler, kList, "TYPE:MIN:MAX", "GPUs of one type in the cluster"},
       AddGpuTotal},
      {{"enforce-node-group-min-size", kAutoscaler, kSwitch, "",
        "Grow groups that are below their minimum"},
       Sets<&A::enforce_node_group_min_size>},
      {{"expendable-pods-priority-cutoff", kAutoscaler, kValue, "N",
        "Pods of a lower priority cause no scale-up [-10]"},
       Sets<&A::expendable_pods_priority_cutoff>},
      {{"new-pod-scale-up-delay", kAutoscaler, kValue, "DURATION",
        "Younger pods cause no scale-up [0s]"},
       Sets<&A::new_pod_scale_up_delay>},
      {{"allowed-scheduler-names", kAutoscaler, kList, "NAMES",
        "Look only at these schedulers' pods (from 1.35)"},
       Sets<&A::allowed_scheduler_names>},
      {{"bypassed-scheduler-names", kAutoscaler, kList, "NAMES",
        "Do not wait for these schedulers to try their pods"},
       Sets<&A::bypassed_scheduler_names>},
      {{"ok-total-unready-count", kAutoscaler, kValue, "N",
        "The autoscaler tolerates this many unready nodes, whatever their share [3]"},
       Sets<&A::ok_total_unready_count>},
      {{"max-total-unready-percentage", kAutoscaler, kValue, "PERCENT",
        "The autoscaler stops if a larger share of nodes is unready [45]"},
       Sets<&A::max_total_unready_percentage>},
      {{"max-node-startup-time", kAutoscaler, kValue, "DURATION",
        "How long a node counts as starting (from 1.35) [15m]"},
       Sets<&A::node_health, &NodeHealthOptions::max_node_startup_time>},
      {{"startup-taint", kAutoscaler, kList, "KEY", "A node with this taint is still starting"},
       Sets<&A::node_health, &NodeHealthOptions::startup_taints>},
      {{"startup-taint-prefix", kAutoscaler, kList, "PREFIX",
        "A node is still starting if a taint's key has this prefix (from 1.36)"},
       Sets<&A::node_health, &NodeHealthOptions::startup_taint_prefixes>},
      {{"ignore-taint", kAutoscaler, kList, "KEY", "The older name of --startup-taint"},
       Sets<&A::node_health, &NodeHealthOptions::startup_taints>},
      {{"status-taint", kAutoscaler, kList, "KEY", "New nodes will not have this taint"},
       Sets<&A::node_health, &NodeHealthOptions::status_taints>},
      {{"force-ds", kAutoscaler, kSwitch, "",
        "Expect every DaemonSet that suits a new node, whether or not it runs on the template"},
       Sets<&A::force_daemon_sets>},
      {{"enable-dynamic-resource-allocation", kAutoscaler, kSwitch, "",
        "Simulate ResourceClaims and devices [always from 1.35]"},
       Sets<&A::simulates_devices>},
      {{"balance-similar-node-groups", kAutoscaler, kSwitch, "",
        "Share an increase among similar groups"},
       Sets<&A::balancing, &B::enabled>},
      {{"memory-difference-ratio", kAutoscaler, kValue, "RATIO",
        "How far similar groups' memory may differ [0.015]"},
       Sets<&A::balancing, &B::memory_difference_ratio>},
      {{"max-allocatable-difference-ratio", kAutoscaler, kValue, "RATIO",
        "How far similar groups' allocatable resources may differ [0.05]"},
       Sets<&A::balancing, &B::max_allocatable_difference_ratio>},
      {{"max-free-difference-ratio", kAutoscaler, kValue, "RATIO",
        "How far similar groups' free resources, after DaemonSets, may differ [0.05]"},
       Sets<&A::balancing, &B::max_free_difference_ratio>},
      {{"balancing-ignore-label", kAutoscaler, kList, "KEY",
        "A label in which similar groups may differ"},
       Sets<&A::balancing, &B::ignore_labels>},
      {{"balancing-label", kAutoscaler, kList, "KEY",
        "Groups are similar if, and only if, they agree in these labels"},
       Sets<&A::balancing, &B::labels>},
      {{"scan-interval", kAutoscaler, kValue, "DURATION", "The time between its loops [10s]"},
       Sets<&A::scan_interval>},
      {{"frequent-loops-enabled", kAutoscaler, kSwitch, "",
        "Loop again at once after acting, or for a new pending pod [true from 1.35]"},
       SetFrequentLoops},
      {{"max-node-provision-time", kAutoscaler, kValue, "DURATION",
        "How long it waits for a node before it backs off from the group [15m]"},
       Sets<&A::back_off, &P::max_node_provision_time>},
      {{"initial-node-group-backoff-duration", kAutoscaler, kValue, "DURATION",
        "How long the first back-off lasts; each further one doubles [5m]"},
       Sets<&A::back_off, &P::initial_backoff>},
      {{"max-node-group-backoff-duration", kAutoscaler, kValue, "DURATION",
        "The longest back-off [30m]"},
       Sets<&A::back_off, &P::max_backoff>},
      {{"node-group-backoff-reset-timeout", kAutoscaler, kValue, "DURATION",
        "How long after a failure the doubling is forgotten [3h]"},
       Sets<&A::back_off, &P::backoff_reset_timeout>},
      {{"scale-down-enabled", kAutoscaler, kSwitch, "", "Remove nodes that are not needed [true]"},
       Sets<&A::scale_down, &D::enabled>},
      {{"scale-down-unready-enabled", kAutoscaler, kSwitch, "", "Remove unready nodes too [true]"},
       Sets<&A::scale_down, &D::unready_enabled>},
      {{"scale-down-utilization-threshold", kAutoscaler, kValue, "RATIO",
        "A node with less of its CPU and memory requested may go [0.5]"},
       Sets<&A::scale_down, &D::utilization_threshold>},
      {{"scale-down-gpu-utilization-threshold", kAutoscaler, kValue, "RATIO",
        "A GPU node with less of its GPUs requested may go [0.5]"},
       Sets<&A::scale_down, &D::gpu_utilization_threshold>},
      {{"ignore-daemonsets-utilization", kAutoscaler, kSwitch, "",
        "Leave DaemonSets' pods out of utilisation"},
       Sets<&A::scale_down, &D::ignore_daemon_sets_utilization>},
      {{"ignore-mirror-pods-utilization", kAutoscaler, kSwitch, "",
        "Leave mirror pods out of utilisation"},
       Sets<&A::scale_down, &D::ignore_mirror_pods_utilization>},
      {{"skip-nodes-with-system-pods", kAutoscaler, kSwitch, "",
        "A pod of kube-system with no disruption budget keeps its node [true]"},
       Sets<&A::scale_down, &D::skip_nodes_with_system_pods>},
      {{"blocking-system-pod-distruption-timeout", kAutoscaler, kValue, "DURATION",
        "A kube-system pod older than this no longer keeps its node (from 1.33) [1h]"},
       Sets<&A::scale_down, &D::blocking_system_pod_timeout>},
      {{"skip-nodes-with-local-storage", kAutoscaler, kSwitch, "",
        "A pod with a hostPath or emptyDir keeps its node [true]"},
       Sets<&A::scale_down, &D::skip_nodes_with_local_storage>},
      {{"skip-nodes-with-custom-controller-pods", kAutoscaler, kSwitch, "",
        "A pod whose controller is missing or not built in keeps its node [true]"},
       Sets<&A::scale_down, &D::skip_nodes_with_custom_controller_pods>},
      {{"min-replica-count", kAutoscaler, kValue, "N",
        "A pod of a smaller ReplicaSet keeps its node [0]"},
       Sets<&A::scale_down, &D::min_replica_count>},
      {{"max-scale-down-parallelism", kAutoscaler, kValue, "N", "Nodes removed at a time [10]"},
       Sets<&A::scale_down, &D::max_parallelism>},
      {{"max-empty-bulk-delete", kAutoscaler, kValue, "N",
        "The older name of --max-scale-down-parallelism"},
       Sets<&A::scale_down, &D::max_parallelism>},
      {{"max-drain-parallelism", kAutoscaler, kValue, "N", "Nodes drained at a time [1]"},
       Sets<&A::scale_down, &D::max_drain_parallelism>},
      {{"max-bulk-soft-taint-count", kAutoscaler, kValue, "N",
        "With 0, pods are not steered away from unneeded nodes [10]"},
       Sets<&A::scale_down, &D::max_bulk_soft_taint_count>},
      {{"scale-down-unneeded-time", kAutoscaler, kValue, "DURATION",
        "How long a node is unneeded before it goes; a plan skips this and the next four [10m]"},
       Sets<&A::scale_down, &D::unneeded_time>},
      {{"scale-down-unready-time", kAutoscaler, kValue, "DURATION",
        "How long an unready node is unneeded before it goes [20m]"},
       Sets<&A::scale_down, &D::unready_time>},
      {{"scale-down-delay-after-add", kAutoscaler, kValue, "DURATION",
        "No node goes for this long after a scale-up [10m]"},
       Sets<&A::scale_down, &D::delay_after_add>},
      {{"scale-down-delay-after-delete", kAutoscaler, kValue, "DURATION",
        "No node goes for this long after another has gone [0s]"},
       Sets<&A::scale_down, &D::delay_after_delete>},
      {{"unremovable-node-recheck-timeout", kAutoscaler, kValue, "DURATION",
        "How long until a blocked node is judged again [5m]"},
       Sets<&A::scale_down, &D::unremovable_node_recheck_timeout>},
      {{"scale-down-delay-after-failure", kAutoscaler, kValue, "DURATION", ""},
       CheckDelayAfterFailure},
      {{"scale-down-delay-type-local", kAutoscaler, kSwitch, "",
        "Apply the scale-down delays to each group separately"},
       Sets<&A::scale_down, &D::delay_type_local>},
      {{"cordon-node-before-terminating", kAutoscaler, kSwitch, "",
        "Cordon a node, as well as taint it, before its drain [true from 1.34]"},
       SetCordons},
      {{"node-delete-delay-after-taint", kAutoscaler, kValue, "DURATION",
        "From tainting a node until its drain begins [5s]"},
       Sets<&A::scale_down, &D::delay_after_taint>},
      {{"max-pod-eviction-time", kAutoscaler, kValue, "DURATION",
        "How long a drain waits for a disruption budget [2m]"},
       Sets<&A::scale_down, &D::max_pod_eviction_time>},
      {{"max-graceful-termination-sec", kAutoscaler, kValue, "N",
        "The longest grace that a drain gives a pod [600]"},
       Sets<&A::scale_down, &D::max_graceful_termination_seconds>},
  };
  std::ranges::copy(UnmodelledFlags(), std::back_inserter(rows));
  return rows;
}

}  // namespace

FlagTable<AutoscalerOptions> AutoscalerFlags() {
  static const std::vector<FlagRow<AutoscalerOptions>> kRows = MakeRows();
  return kRows;
}

}  // namespace plimsoll
