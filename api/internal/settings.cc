#include <map>

#include <fmt/core.h>

#include <plimsoll/api/internal/settings.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/config/autoscaler_command.h>
#include <plimsoll/formats/autoscaler_status.h>
#include <plimsoll/formats/catalog_file.h>
#include <plimsoll/formats/priorities.h>
#include <plimsoll/proto/component_config.pb.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

std::optional<kube::Container> AutoscalerIn(const kube::PodSpec& spec) {
  for (const kube::Container& container : spec.containers()) {
    if (IsAutoscalerContainer(container.name(), container.image())) return container;
  }
  return std::nullopt;
}

// The Deployment's, which says what its pods are about to be; else a pod's.
std::optional<kube::Container> FindAutoscaler(Cluster& cluster) {
  std::vector<kube::Container> found;
  const auto add = [&](const kube::PodSpec& spec) {
    if (auto container = AutoscalerIn(spec)) found.push_back(std::move(*container));
  };
  for (const Object* deployment : cluster.objects.OfKind(Kind::kDeployment)) {
    add(PodTemplateOf(*deployment).spec());
  }
  const Dictionary& dictionary = cluster.dictionary;
  if (found.empty()) {
    for (const CohortId cohort : dictionary.cohorts()) {
      if (dictionary[cohort].runs_autoscaler) add(Unpack(dictionary, dictionary[cohort].key.spec));
    }
  }
  if (found.empty()) return std::nullopt;
  const auto differs = [&](const kube::Container& other) {
    return !std::ranges::equal(other.args(), found.front().args());
  };
  if (std::ranges::any_of(found, differs)) {
    cluster.notes.Warn("The input has autoscalers with different flags; the first one's are used.");
  }
  return found.front();
}

void ApplyContainerFlags(const kube::Container& container, const std::vector<Setting>& users,
                         Options& options, Notes& notes) {
  const std::vector<std::string_view> words(container.args().begin(), container.args().end());
  for (const Setting& setting : ReadAutoscalerCommand(words)) {
    if (FindFlag(setting.flag)->use != Flag::Use::kAdjustment &&
        std::ranges::count(users, setting.flag, &Setting::flag) > 0) {
      continue;
    }
    try {
      Options changed = options;
      Apply(setting, changed);
      options = std::move(changed);
    } catch (const InputError& error) {
      notes.Warn(fmt::format("A flag of the autoscaler's is left out: {}.", error.what()));
    }
  }
  for (NamedBounds& sizes : options.node_groups.sizes) sizes.from_cluster = true;

  std::erase_if(options.autoscaler.expanders, [&, known =
                                                      DefaultExpanders()](const std::string& name) {
    if (known.Find(name) != nullptr) return false;
    notes.Warn(fmt::format("The autoscaler's expander {} is not modelled, and is left out.", name));
    return true;
  });
  if (options.autoscaler.expanders.empty())
    options.autoscaler.expanders = Options().autoscaler.expanders;
}

std::optional<AutoscalerVersion> VersionOfImage(std::string_view image) {
  image = image.substr(0, image.find('@'));
  return AutoscalerVersion::Parse(image.substr(image.rfind(':') + 1));
}

// The commonest.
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
                    AutoscalerOptions& options) {
  if (!options.version && container) options.version = VersionOfImage(container->image());
  if (!options.version) {
    options.version = VersionOfKubelets(cluster);
    options.version_source = options.version ? "the kubelets' version" : "the newest known";
  }
  const AutoscalerVersion named = options.version.value_or(kNewestAutoscaler);
  const AutoscalerVersion version = std::clamp(named, kOldestAutoscaler, kNewestAutoscaler);
  if (version != named) {
    cluster.notes.Warn(
        fmt::format("The autoscaler seems to be {}, which is not modelled; {}'s rules are used.",
                    named.ToString(), version.ToString()));
    options.version_source = "";
  }
  options.version = version;
  options.rules = AutoscalerRules::Of(version);

  const AutoscalerOptions defaults;
  if (!options.rules.has_startup_and_scheduler_flags &&
      (options.max_node_startup_time != defaults.max_node_startup_time ||
       !options.allowed_scheduler_names.empty())) {
    cluster.notes.Warn(
        fmt::format("Autoscaler {} has neither --max-node-startup-time nor "
                    "--allowed-scheduler-names; they are left out.",
                    version.ToString()));
    options.max_node_startup_time = defaults.max_node_startup_time;
    options.allowed_scheduler_names.clear();
  }
}

std::string CloudProviderOfNodes(const Cluster& cluster) {
  for (const Node& node : cluster.nodes) {
    const std::string_view id = cluster.dictionary[node.provider_id];
    if (!id.empty()) return std::string(id.substr(0, id.find(':')));
  }
  return "";
}

}  // namespace

Options ResolveOptions(Cluster& cluster, const std::vector<Setting>& settings) {
  Options options;
  const std::optional<kube::Container> container = FindAutoscaler(cluster);
  if (container) ApplyContainerFlags(*container, settings, options, cluster.notes);
  for (const Setting& setting : settings) Apply(setting, options);

  options.autoscaler.found_in_cluster = container.has_value();
  ResolveVersion(cluster, container, options.autoscaler);
  if (options.autoscaler.cloud_provider.empty()) {
    options.autoscaler.cloud_provider = CloudProviderOfNodes(cluster);
  }
  if (!options.now) options.now = std::max(cluster.newest_time, Time()) + kDumpAge;
  return options;
}

void LoadCatalogs(const Options& options, Cluster& cluster) {
  if (options.catalogs.empty()) return;
  auto catalog = std::make_shared<Catalog>();
  for (const std::string& path : options.catalogs) {
    ReadCatalog(CsvReader(path), *catalog, cluster.notes);
  }
  cluster.catalog = std::move(catalog);
}

std::vector<GroupStatus> ReportedGroups(Cluster& cluster, const AutoscalerOptions& options) {
  // Where its flags are not in the input, its namespace is not known.
  const Object* status = nullptr;
  for (const Object* each : cluster.objects.OfKind(Kind::kConfigMap)) {
    if (each->metadata->name() != kStatusConfigMap) continue;
    if (status == nullptr || each->metadata->namespace_() == options.namespace_name) status = each;
  }
  if (status == nullptr) return {};
  try {
    return ParseAutoscalerStatus(status->As<kube::ConfigMap>().data().status());
  } catch (const InputError& error) {
    cluster.notes.Warn(fmt::format("{} is left out, because of data.status: {}.",
                                   cluster.NameOf(status->key), error.what()));
    return {};
  }
}

void NoteAutoscalerSettings(const Options& options, Notes& notes) {
  const AutoscalerOptions& autoscaler = options.autoscaler;
  if (!autoscaler.version_source.empty()) {
    notes.Assume(fmt::format("The autoscaler follows the rules of {}, {} (--autoscaler-version).",
                             autoscaler.version.value_or(kNewestAutoscaler).ToString(),
                             autoscaler.version_source));
  }
  if (!autoscaler.found_in_cluster) {
    notes.Assume(
        "The autoscaler's pod is not in the input, so flags not given here have their defaults.");
  }
  for (const std::string& flag : autoscaler.unmodelled_flags) {
    notes.Warn(fmt::format("The autoscaler's --{} is not modelled, and is taken to be off.", flag));
  }
}

GroupPriorities PrioritiesOf(const Cluster& cluster, const AutoscalerOptions& options,
                             Notes& notes) {
  if (std::ranges::count(options.expanders, "priority") == 0) return {};
  const Dictionary& dictionary = cluster.dictionary;
  const std::string name = ObjectName("ConfigMap", options.namespace_name, kPrioritiesConfigMap);
  const Object* config_map =
      cluster.objects.Find({Kind::kConfigMap, dictionary.Find(options.namespace_name),
                            dictionary.Find(kPrioritiesConfigMap)});
  if (config_map == nullptr) {
    notes.Warn(fmt::format("The priority expander keeps every option, because the input has no {}.",
                           name));
    return {};
  }
  try {
    return ParsePriorities(config_map->As<kube::ConfigMap>().data().priorities());
  } catch (InputError& error) {
    notes.Warn(
        fmt::format("The priority expander keeps every option, because of {}: data.priorities: {}.",
                    name, error.problem()));
    return {};
  }
}

}  // namespace plimsoll
