#include <algorithm>
#include <map>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cloud/listed_pools.h>
#include <plimsoll/cloud/platform_table.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/autoscaler_container.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/config/flags.h>
#include <plimsoll/engine/cluster_autoscaler/command_line.h>
#include <plimsoll/engine/cluster_autoscaler/flags.h>
#include <plimsoll/engine/cluster_autoscaler/scale_up/expander.h>
#include <plimsoll/engine/cluster_autoscaler/settings.h>
#include <plimsoll/proto/component_config.pb.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

std::optional<kube::Container> FindAutoscaler(Cluster& cluster) {
  const std::vector<kube::Container> found = ContainersOf(cluster, kAutoscalerProgram);
  if (found.empty()) return std::nullopt;
  const auto differs = [&](const kube::Container& other) {
    return !std::ranges::equal(other.args(), found.front().args());
  };
  if (std::ranges::any_of(found, differs)) {
    cluster.notes.Warn("The input has autoscalers with different flags; the first one's are used.");
  }
  return found.front();
}

std::vector<Setting> SettingsIn(const Repeated<std::string>& arguments) {
  return ReadAutoscalerCommand(std::vector<std::string_view>(arguments.begin(), arguments.end()));
}

// Returns the settings of an autoscaler that the platform runs: its defaults, and then those in a
// listing of the cluster.
std::vector<Setting> ManagedSettings(const Cluster& cluster, const PlatformTraits& traits,
                                     Notes& notes) {
  Notes unused;  // Discovery says which listings are left out.
  const std::vector<const Object*> pools = OwnListedPools(cluster, {}, unused);
  std::vector<Setting> listed;
  for (const Object* pool : pools) {
    if (listed.empty()) listed = SettingsIn(ListedPoolOf(*pool).autoscaler_flags());
  }
  std::vector<Setting> settings;
  std::vector<std::string> texts;
  for (const Setting& setting : traits.autoscaler_defaults) {
    if (std::ranges::count(listed, setting.flag, &Setting::flag) > 0) continue;
    settings.push_back(setting);
    texts.push_back(AutoscalerArgument(setting));
  }
  if (!texts.empty()) {
    notes.Assume(fmt::format(
        "{} runs the autoscaler (--platform). Unless given here, its flags are taken as {}.",
        traits.name, ListOf(texts)));
  }
  settings.insert(settings.end(), listed.begin(), listed.end());
  return settings;
}

void WarnOfGkeModes(const Cluster& cluster, Notes& notes) {
  const Dictionary& dictionary = cluster.dictionary;
  const Symbol pool_key = dictionary.Find(kGkePoolLabel);
  const auto is_auto_provisioned = [&](const Node& node) {
    return dictionary[node.name].starts_with("gk3-") ||
           dictionary[dictionary[node.labels].Get(pool_key)].starts_with("nap-");
  };
  if (std::ranges::any_of(cluster.nodes, is_auto_provisioned)) {
    notes.Warn(
        "GKE Autopilot or node auto-provisioning made some of the nodes. That is not modelled: GKE "
        "would make a new pool for a pod that fits none of today's.");
  }
  if (dictionary.Find(kPackingScheduler)) {
    notes.Assume(
        "GKE's optimize-utilization profile removes nodes sooner than shown here. Its thresholds "
        "are not public.");
  }
}

void ApplyClusterFlags(const std::vector<Setting>& own, const std::vector<Setting>& users,
                       AutoscalerOptions& options, Notes& notes) {
  for (const Setting& setting : own) {
    if (FindRow(AutoscalerFlags(), setting.flag)->flag.use != Flag::Use::kAdjustment &&
        std::ranges::count(users, setting.flag, &Setting::flag) > 0) {
      continue;
    }
    try {
      AutoscalerOptions changed = options;
      Apply(AutoscalerFlags(), setting, changed);
      options = std::move(changed);
    } catch (const InputError& error) {
      notes.Warn(fmt::format("A flag of the autoscaler's is left out: {}.", error.what()));
    }
  }
  for (NamedBounds& sizes : options.node_groups.sizes) sizes.from_cluster = true;

  std::erase_if(options.expanders, [&, known = DefaultExpanders()](const std::string& name) {
    if (known.Find(name) != nullptr) return false;
    notes.Warn(fmt::format("The autoscaler's expander {} is not modelled, and is left out.", name));
    return true;
  });
}

// Returns the commonest kubelet version.
std::optional<AutoscalerVersion> VersionOfKubelets(const Cluster& cluster) {
  std::map<AutoscalerVersion, int> counts;
  for (const Node& node : cluster.nodes) {
    if (const auto version = AutoscalerVersion::Parse(cluster.dictionary[node.kubelet_version])) {
      ++counts[*version];
    }
  }
  if (counts.empty()) return std::nullopt;
  return std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; })->first;
}

void ResolveVersion(Cluster& cluster, const std::optional<kube::Container>& container,
                    std::optional<int> kubernetes_minor, AutoscalerOptions& options) {
  if (const auto minor = container ? MinorVersionOfImage(container->image()) : std::nullopt;
      minor && !options.version)
    options.version = AutoscalerVersion{*minor};
  std::string_view guessed_from;
  if (!options.version && kubernetes_minor) {
    options.version = AutoscalerVersion{*kubernetes_minor};
    guessed_from = "the version of Kubernetes";
  } else if (!options.version) {
    options.version = VersionOfKubelets(cluster);
    guessed_from = options.version ? "the kubelets' version" : "the newest known";
  }
  const AutoscalerVersion named = options.version.value_or(kNewestAutoscaler);
  const AutoscalerVersion version = std::clamp(named, kOldestAutoscaler, kNewestAutoscaler);
  if (version != named) {
    cluster.notes.Warn(
        fmt::format("The autoscaler seems to be {}, which is not modelled; {}'s rules are used.",
                    named.ToString(), version.ToString()));
  } else if (!guessed_from.empty()) {
    options.notes.Assume(
        fmt::format("The autoscaler follows the rules of {}, {} (--autoscaler-version).",
                    version.ToString(), guessed_from));
  }
  options.version = version;
  options.rules = AutoscalerRules::Of(version);
  options.node_health.knows_suspended_nodes = options.rules.knows_suspended_nodes;
  options.simulates_devices = options.rules.always_simulates_devices ||
                              (options.simulates_devices && options.rules.has_devices_flag);
  options.scale_down.measures_devices = options.simulates_devices;
  options.scale_down.measures_counters = options.rules.measures_counters;

  const AutoscalerOptions defaults;
  if (!options.rules.has_startup_and_scheduler_flags &&
      (options.node_health.max_node_startup_time != defaults.node_health.max_node_startup_time ||
       !options.allowed_scheduler_names.empty())) {
    cluster.notes.Warn(
        fmt::format("Autoscaler {} has neither --max-node-startup-time nor "
                    "--allowed-scheduler-names; they are left out.",
                    version.ToString()));
    options.node_health.max_node_startup_time = defaults.node_health.max_node_startup_time;
    options.allowed_scheduler_names.clear();
  }
}

void UseDefaultExpander(AutoscalerOptions& options) {
  if (options.rules.defaults_to_least_waste) {
    options.expanders = {"least-waste"};
    return;
  }
  options.expanders = {"random"};
  options.notes.Assume(
      "The autoscaler chooses a node group at random, which is this release's default "
      "(--expander). `plimsoll sweep --seeds 20` shows the range.");
}

std::string CloudProviderOfNodes(const Cluster& cluster) {
  for (const Node& node : cluster.nodes) {
    const std::string_view id = cluster.dictionary[node.provider_id];
    if (!id.empty()) return std::string(id.substr(0, id.find(':')));
  }
  return "";
}

}  // namespace

bool ShowsClusterAutoscaler(Cluster& cluster, const AutoscalerOptions& options) {
  const auto can_grow = [](const Object* group) {
    const kube::NodeGroup::Spec& spec = group->As<kube::NodeGroup>().spec();
    return !spec.has_max_size() || spec.min_size() < spec.max_size();
  };
  // A listing of EKS has bounds whether or not an autoscaler runs.
  const auto is_managed = [&](const Object* pool) {
    return !TraitsOf(options.node_groups.platform).autoscaler_defaults.empty() &&
           !ListedPoolOf(*pool).fixed();
  };
  return FindAutoscaler(cluster) || !options.reported_groups.empty() ||
         !options.node_groups.sizes.empty() ||
         std::ranges::any_of(cluster.objects.OfKind(Kind::kNodeGroup), can_grow) ||
         std::ranges::any_of(cluster.objects.OfKind(Kind::kListedPool), is_managed);
}

AutoscalerOptions ResolveAutoscalerOptions(Cluster& cluster, const std::vector<Setting>& settings,
                                           const RunOptions& run) {
  const Platform platform = run.platform.value_or(Platform::kNone);
  const PlatformTraits& traits = TraitsOf(platform);
  AutoscalerOptions options;
  options.expanders.clear();  // The default depends on the release.
  const std::optional<kube::Container> container = FindAutoscaler(cluster);
  // Users may run an autoscaler of their own even where the platform offers one.
  const bool offers_one = !traits.autoscaler_defaults.empty();
  if (container) {
    ApplyClusterFlags(SettingsIn(container->args()), settings, options, cluster.notes);
  } else if (offers_one) {
    ApplyClusterFlags(ManagedSettings(cluster, traits, options.notes), settings, options,
                      cluster.notes);
  }
  if (!traits.takes_any_flag && !(container && offers_one)) options.configured_by = platform;
  if (platform == Platform::kGke) WarnOfGkeModes(cluster, options.notes);
  for (const Setting& setting : settings) Apply(AutoscalerFlags(), setting, options);

  ResolveVersion(cluster, container, run.kubernetes_minor, options);
  options.node_groups.platform = platform;
  options.node_groups.rules = options.rules;
  if (options.expanders.empty()) UseDefaultExpander(options);
  if (options.cloud_provider.empty()) options.cloud_provider = CloudProviderOfNodes(cluster);
  if (!container && !offers_one)
    options.notes.Assume(
        "The autoscaler's pod is not in the input, so flags not given here have their defaults.");
  for (const std::string_view flag : options.unmodelled_flags) {
    options.notes.Warn(fmt::format(
        "The autoscaler's --{} is not modelled, and is taken to have its default.", flag));
  }
  return options;
}

}  // namespace plimsoll
