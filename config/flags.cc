#include <algorithm>

#include <fmt/core.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/config/flag_values.h>
#include <plimsoll/config/flags.h>

namespace plimsoll {
namespace {

using enum Flag::Owner;
using enum Flag::Use;

// A setter for the member at the end of a path of members from Options.
auto Sets(auto... path) {
  return
      [=](Options& options, std::string_view text) { ReadFlagValue(text, (options.*....*path)); };
}

auto SetsAutoscaler(auto... path) { return Sets(&Options::autoscaler, path...); }

auto SetsBalancing(auto member) { return SetsAutoscaler(&AutoscalerOptions::balancing, member); }

auto SetsScaleDown(auto member) { return SetsAutoscaler(&AutoscalerOptions::scale_down, member); }
auto SetsProvisioning(auto member) {
  return SetsAutoscaler(&AutoscalerOptions::provisioning, member);
}
auto SetsTimer(auto member) { return Sets(&Options::timers, member); }
auto SetsAdmission(auto member) { return Sets(&Options::admission, member); }

void SetExpanders(Options& options, std::string_view text) {
  std::vector<std::string> names;
  ReadFlagValue(text, names);
  if (names.empty()) throw InputError("names no expander");
  options.autoscaler.expanders = std::move(names);
}

void AddGroupSizes(Options& options, std::string_view text) {
  options.node_groups.sizes.push_back(ParseGroupSizes(text));
}

void AddGpuTotal(Options& options, std::string_view text) {
  options.autoscaler.gpu_totals.push_back(ParseGpuTotal(text));
}

void AddCatalog(Options& options, std::string_view path) { options.catalogs.emplace_back(path); }

void SetDiscount(Options& options, std::string_view text) {
  const std::optional<double> percent =
      ParseNumber(text.ends_with('%') ? text.substr(0, text.size() - 1) : text);
  if (!percent || *percent < 0 || *percent >= 100) {
    throw InputError(Quoted(text) + " is not a percentage from 0 to below 100");
  }
  options.rates.discount_percent = *percent;
}

void SetFrequentLoops(Options& options, std::string_view text) {
  ReadFlagValue(text, options.autoscaler.frequent_loops.emplace());
}

// It follows a failure to taint a node, and here none fails.
void CheckDelayAfterFailure(Options& /*options*/, std::string_view text) { ParseDuration(text); }

Flag Unmodelled(std::string_view name) {
  const auto note = [name](Options& options, std::string_view text) {
    bool enabled = false;
    ReadFlagValue(text, enabled);
    std::erase(options.autoscaler.unmodelled_flags, name);
    if (enabled) options.autoscaler.unmodelled_flags.emplace_back(name);
  };
  return {name, kAutoscaler, kSwitch, "", "", note};
}

std::vector<Flag> MakeFlags() {
  using A = AutoscalerOptions;
  using B = BalancingOptions;
  using D = ScaleDownOptions;
  using P = ProvisioningOptions;
  using T = TimerOptions;
  static const std::string kVersionHelp =
      fmt::format("Whose rules to follow, {} to {} [its image's tag, else the kubelets' version]",
                  kOldestAutoscaler.ToString(), kNewestAutoscaler.ToString());
  return {
      {"now", kPlimsoll, kValue, "TIME",
       "The present, for ages [two minutes after the newest time in the input]",
       Sets(&Options::now)},
      {"seed", kPlimsoll, kValue, "N", "Breaks the ties that the real components break at random",
       Sets(&Options::seed)},
      {"autoscaler-version", kPlimsoll, kValue, "X.Y", kVersionHelp, SetsAutoscaler(&A::version)},
      {"node-group-label", kPlimsoll, kValue, "KEY", "Group nodes by this label [their provider's]",
       Sets(&Options::node_groups, &NodeGroupOptions::label)},
      {"catalog", kPlimsoll, kList, "FILE", "Instance types and their prices, as CSV", AddCatalog},
      {"discount", kPlimsoll, kValue, "PERCENT", "What you pay less than list prices [0]",
       SetDiscount},
      {"rates", kPlimsoll, kValue, "RATES",
       "Hourly dollars for nodes without a price [cpu:0.033,memory:0.004,gpu:0.8,spot:0.35]",
       Sets(&Options::rates)},
      {"capacity-label", kPlimsoll, kValue, "KEY[=ON_DEMAND:SPOT]",
       "The node label that water levels go by [node.kubernetes.io/capacity, else the provider's]",
       SetsAdmission(&AdmissionOptions::capacity_label)},
      {"water-level-cap", kPlimsoll, kSwitch, "", "Pods past a high water level require spot nodes",
       SetsAdmission(&AdmissionOptions::water_level_cap)},

      {"enable-admission-plugins", kApiServer, kList, "NAMES",
       "Run these as well as the default ones", SetsAdmission(&AdmissionOptions::enable_plugins)},
      {"disable-admission-plugins", kApiServer, kList, "NAMES", "Do not run these",
       SetsAdmission(&AdmissionOptions::disable_plugins)},
      {"default-not-ready-toleration-seconds", kApiServer, kValue, "N",
       "How long a new pod tolerates a node that is not ready [300]",
       SetsAdmission(&AdmissionOptions::default_not_ready_toleration_seconds)},
      {"default-unreachable-toleration-seconds", kApiServer, kValue, "N",
       "How long it tolerates one that is unreachable [300]",
       SetsAdmission(&AdmissionOptions::default_unreachable_toleration_seconds)},

      {"nodes", kAutoscaler, kAdjustment, "MIN:MAX:GROUP", "A node group's sizes", AddGroupSizes},
      {"expander", kAutoscaler, kValue, "NAMES",
       "A chain of least-waste, most-pods, least-nodes, priority, price, random [least-waste]",
       SetExpanders},
      {"autoscaler-namespace", kAutoscaler, kValue, "NAME",
       "Where its ConfigMaps are; its own flag is --namespace [kube-system]",
       SetsAutoscaler(&A::namespace_name)},
      {"cloud-provider", kAutoscaler, kValue, "NAME",
       "aws, gce and azure leave labels of their own out of balancing",
       SetsAutoscaler(&A::cloud_provider)},
      {"max-nodes-total", kAutoscaler, kValue, "N", "The most nodes in the cluster [0: no limit]",
       SetsAutoscaler(&A::max_nodes_total)},
      {"max-nodes-per-scaleup", kAutoscaler, kValue, "N", "The most nodes in one loop [1000]",
       SetsAutoscaler(&A::max_nodes_per_scaleup)},
      {"cores-total", kAutoscaler, kValue, "MIN:MAX", "Cores in the cluster [0:320000]",
       SetsAutoscaler(&A::cores_total)},
      {"memory-total", kAutoscaler, kValue, "MIN:MAX", "GiB in the cluster [0:6400000]",
       SetsAutoscaler(&A::memory_total_gib)},
      {"gpu-total", kAutoscaler, kList, "TYPE:MIN:MAX", "GPUs of one type in the cluster",
       AddGpuTotal},
      {"enforce-node-group-min-size", kAutoscaler, kSwitch, "",
       "Grow groups that are below their minimum", SetsAutoscaler(&A::enforce_node_group_min_size)},
      {"expendable-pods-priority-cutoff", kAutoscaler, kValue, "N",
       "Pods of a lower priority cause no scale-up [-10]",
       SetsAutoscaler(&A::expendable_pods_priority_cutoff)},
      {"new-pod-scale-up-delay", kAutoscaler, kValue, "DURATION",
       "Younger pods cause no scale-up [0s]", SetsAutoscaler(&A::new_pod_scale_up_delay)},
      {"allowed-scheduler-names", kAutoscaler, kList, "NAMES",
       "Look only at these schedulers' pods (from 1.35)",
       SetsAutoscaler(&A::allowed_scheduler_names)},
      {"bypassed-scheduler-names", kAutoscaler, kList, "NAMES",
       "Do not wait for these schedulers to try their pods",
       SetsAutoscaler(&A::bypassed_scheduler_names)},
      {"ok-total-unready-count", kAutoscaler, kValue, "N",
       "So many unready nodes never stop it [3]", SetsAutoscaler(&A::ok_total_unready_count)},
      {"max-total-unready-percentage", kAutoscaler, kValue, "PERCENT",
       "A larger share of unready nodes stops it [45]",
       SetsAutoscaler(&A::max_total_unready_percentage)},
      {"max-node-startup-time", kAutoscaler, kValue, "DURATION",
       "How long a node counts as starting (from 1.35) [15m]",
       SetsAutoscaler(&A::max_node_startup_time)},
      {"startup-taint", kAutoscaler, kList, "KEY", "A node with this taint is still starting",
       SetsAutoscaler(&A::startup_taints)},
      {"ignore-taint", kAutoscaler, kList, "KEY", "The older name of --startup-taint",
       SetsAutoscaler(&A::startup_taints)},
      {"status-taint", kAutoscaler, kList, "KEY", "New nodes will not have this taint",
       SetsAutoscaler(&A::status_taints)},
      {"force-ds", kAutoscaler, kSwitch, "",
       "Expect every DaemonSet that suits a new node, whether or not it runs on the template",
       SetsAutoscaler(&A::force_daemon_sets)},
      {"balance-similar-node-groups", kAutoscaler, kSwitch, "",
       "Share an increase among similar groups", SetsBalancing(&B::enabled)},
      {"memory-difference-ratio", kAutoscaler, kValue, "RATIO",
       "How far similar groups' memory may differ [0.015]",
       SetsBalancing(&B::memory_difference_ratio)},
      {"max-allocatable-difference-ratio", kAutoscaler, kValue, "RATIO",
       "How far their allocatable resources may differ [0.05]",
       SetsBalancing(&B::max_allocatable_difference_ratio)},
      {"max-free-difference-ratio", kAutoscaler, kValue, "RATIO",
       "How far what DaemonSets leave of those may differ [0.05]",
       SetsBalancing(&B::max_free_difference_ratio)},
      {"balancing-ignore-label", kAutoscaler, kList, "KEY",
       "A label in which similar groups may differ", SetsBalancing(&B::ignore_labels)},
      {"balancing-label", kAutoscaler, kList, "KEY",
       "Groups are similar if, and only if, they agree in these labels", SetsBalancing(&B::labels)},
      {"scan-interval", kAutoscaler, kValue, "DURATION", "The time between its loops [10s]",
       SetsAutoscaler(&A::scan_interval)},
      {"frequent-loops-enabled", kAutoscaler, kSwitch, "",
       "Loop again at once after acting, or for a new pending pod [true from 1.35]",
       SetFrequentLoops},
      {"max-node-provision-time", kAutoscaler, kValue, "DURATION",
       "How long it waits for a node before it backs off from the group [15m]",
       SetsProvisioning(&P::max_node_provision_time)},
      {"initial-node-group-backoff-duration", kAutoscaler, kValue, "DURATION",
       "How long the first back-off lasts; each further one doubles [5m]",
       SetsProvisioning(&P::initial_backoff)},
      {"max-node-group-backoff-duration", kAutoscaler, kValue, "DURATION",
       "The longest back-off [30m]", SetsProvisioning(&P::max_backoff)},
      {"node-group-backoff-reset-timeout", kAutoscaler, kValue, "DURATION",
       "How long after a failure the doubling is forgotten [3h]",
       SetsProvisioning(&P::backoff_reset_timeout)},

      {"scale-down-enabled", kAutoscaler, kSwitch, "", "Remove nodes that are not needed [true]",
       SetsScaleDown(&D::enabled)},
      {"scale-down-unready-enabled", kAutoscaler, kSwitch, "", "Remove unready nodes too [true]",
       SetsScaleDown(&D::unready_enabled)},
      {"scale-down-utilization-threshold", kAutoscaler, kValue, "RATIO",
       "A node with less of its CPU and memory requested may go [0.5]",
       SetsScaleDown(&D::utilization_threshold)},
      {"scale-down-gpu-utilization-threshold", kAutoscaler, kValue, "RATIO",
       "The same for a GPU node's GPUs [0.5]", SetsScaleDown(&D::gpu_utilization_threshold)},
      {"ignore-daemonsets-utilization", kAutoscaler, kSwitch, "",
       "Leave DaemonSets' pods out of utilisation",
       SetsScaleDown(&D::ignore_daemon_sets_utilization)},
      {"ignore-mirror-pods-utilization", kAutoscaler, kSwitch, "",
       "Leave mirror pods out of utilisation", SetsScaleDown(&D::ignore_mirror_pods_utilization)},
      {"skip-nodes-with-system-pods", kAutoscaler, kSwitch, "",
       "A pod of kube-system with no disruption budget keeps its node [true]",
       SetsScaleDown(&D::skip_nodes_with_system_pods)},
      {"blocking-system-pod-distruption-timeout", kAutoscaler, kValue, "DURATION",
       "Until it is this old (from 1.33) [1h]", SetsScaleDown(&D::blocking_system_pod_timeout)},
      {"skip-nodes-with-local-storage", kAutoscaler, kSwitch, "",
       "A pod with a hostPath or emptyDir keeps its node [true]",
       SetsScaleDown(&D::skip_nodes_with_local_storage)},
      {"skip-nodes-with-custom-controller-pods", kAutoscaler, kSwitch, "",
       "A pod whose controller is missing or not built in keeps its node [true]",
       SetsScaleDown(&D::skip_nodes_with_custom_controller_pods)},
      {"min-replica-count", kAutoscaler, kValue, "N",
       "A pod of a smaller ReplicaSet keeps its node [0]", SetsScaleDown(&D::min_replica_count)},
      {"max-scale-down-parallelism", kAutoscaler, kValue, "N", "Nodes removed at a time [10]",
       SetsScaleDown(&D::max_parallelism)},
      {"max-empty-bulk-delete", kAutoscaler, kValue, "N",
       "The older name of --max-scale-down-parallelism", SetsScaleDown(&D::max_parallelism)},
      {"max-drain-parallelism", kAutoscaler, kValue, "N", "Nodes drained at a time [1]",
       SetsScaleDown(&D::max_drain_parallelism)},
      {"max-bulk-soft-taint-count", kAutoscaler, kValue, "N",
       "With 0, pods are not steered away from unneeded nodes [10]",
       SetsScaleDown(&D::max_bulk_soft_taint_count)},
      {"scale-down-unneeded-time", kAutoscaler, kValue, "DURATION",
       "How long a node is unneeded before it goes; a plan skips this and the next four [10m]",
       SetsScaleDown(&D::unneeded_time)},
      {"scale-down-unready-time", kAutoscaler, kValue, "DURATION",
       "The same for an unready node [20m]", SetsScaleDown(&D::unready_time)},
      {"scale-down-delay-after-add", kAutoscaler, kValue, "DURATION",
       "No node goes for this long after a scale-up [10m]", SetsScaleDown(&D::delay_after_add)},
      {"scale-down-delay-after-delete", kAutoscaler, kValue, "DURATION",
       "Or after another has gone [0s]", SetsScaleDown(&D::delay_after_delete)},
      {"unremovable-node-recheck-timeout", kAutoscaler, kValue, "DURATION",
       "How long until a blocked node is judged again [5m]",
       SetsScaleDown(&D::unremovable_node_recheck_timeout)},
      {"scale-down-delay-after-failure", kAutoscaler, kValue, "DURATION", "",
       CheckDelayAfterFailure},
      {"scale-down-delay-type-local", kAutoscaler, kSwitch, "",
       "The delays after adding and deleting hold only that group",
       SetsScaleDown(&D::delay_type_local)},
      {"node-delete-delay-after-taint", kAutoscaler, kValue, "DURATION",
       "From tainting a node until its drain begins [5s]", SetsScaleDown(&D::delay_after_taint)},
      {"max-pod-eviction-time", kAutoscaler, kValue, "DURATION",
       "How long a drain waits for a disruption budget [2m]",
       SetsScaleDown(&D::max_pod_eviction_time)},
      {"max-graceful-termination-sec", kAutoscaler, kValue, "N",
       "The longest grace that a drain gives a pod [600]",
       SetsScaleDown(&D::max_graceful_termination_seconds)},

      {"horizontal-pod-autoscaler-sync-period", kControllers, kValue, "DURATION",
       "The time between an HPA's decisions [15s]", SetsTimer(&T::hpa_sync_period)},
      {"horizontal-pod-autoscaler-tolerance", kControllers, kValue, "RATIO",
       "How far from its target an HPA lets a metric be [0.1]", SetsTimer(&T::hpa_tolerance)},
      {"horizontal-pod-autoscaler-downscale-stabilization", kControllers, kValue, "DURATION",
       "How long an HPA keeps its highest recommendation [5m]",
       SetsTimer(&T::hpa_downscale_stabilization)},
      {"node-monitor-grace-period", kControllers, kValue, "DURATION",
       "From a node's failure until its pods' tolerations start to run out [50s]",
       SetsTimer(&T::node_monitor_grace_period)},
      {"descheduling-interval", kControllers, kValue, "DURATION",
       "The time between the descheduler's cycles [5m]", SetsTimer(&T::descheduling_interval)},

      Unmodelled("capacity-buffer-pod-injection-enabled"),
      Unmodelled("capacity-quotas-enabled"),
      Unmodelled("enable-csi-node-aware-scheduling"),
      Unmodelled("enable-graceful-degradation"),
      Unmodelled("enable-proactive-scaleup"),
      Unmodelled("enable-provisioning-requests"),
      Unmodelled("fastpath-binpacking-enabled"),
      Unmodelled("node-autoprovisioning-enabled"),
      Unmodelled("salvo-scale-up"),
      Unmodelled("scale-from-unschedulable"),
  };
}

}  // namespace

std::span<const Flag> Flags() {
  static const std::vector<Flag> kFlags = MakeFlags();
  return kFlags;
}

const Flag* FindFlag(std::string_view name) {
  const auto found = std::ranges::find(Flags(), name, &Flag::name);
  return found == Flags().end() ? nullptr : &*found;
}

std::vector<std::string> FlagNames() {
  std::vector<std::string> names;
  for (const Flag& flag : Flags()) names.emplace_back(flag.name);
  return names;
}

std::vector<Setting> Overridden(std::vector<Setting> first, const std::vector<Setting>& second) {
  std::erase_if(first, [&](const Setting& each) {
    const Flag* flag = FindFlag(each.flag);
    return flag != nullptr && flag->use == Flag::Use::kList &&
           std::ranges::count(second, each.flag, &Setting::flag) > 0;
  });
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

const Flag& FlagNamed(const std::string& name) {
  if (const Flag* flag = FindFlag(name)) return *flag;
  std::vector<std::string> names = FlagNames();
  for (std::string& each : names) each.insert(0, "--");
  throw InputError("unknown flag --" + name + Suggestion("--" + name, names));
}

void Apply(const Setting& setting, Options& options) {
  const Flag& flag = FlagNamed(setting.flag);
  WithinField("--" + setting.flag, [&] { flag.set(options, setting.value); });
}

void CheckSetting(const Setting& setting) {
  Options scratch;
  Apply(setting, scratch);
}

}  // namespace plimsoll
