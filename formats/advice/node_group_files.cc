#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/quantity.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cloud/location.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/formats/advice/node_group_files.h>
#include <plimsoll/formats/write/message_writer.h>

namespace plimsoll {
namespace {

// A new group, with only what its owner sets and the platform does not.
struct PoolOrder {
  std::string name;
  std::string type;
  bool spot = false;
  int size = 0;
  int min_size = 0;
  int max_size = 0;
  int disk_gib = 0;
  std::vector<std::string> zones;
  std::map<std::string, std::string> labels;
  std::vector<kube::Taint> taints;
  std::string image;       // EKS's type of AMI, which Terraform does not work out.
  bool is_system = false;  // AKS needs one such pool.

  // GKE counts a new pool's nodes by zone.
  int SizeInEachZone() const {
    const int count = std::max(1, static_cast<int>(zones.size()));
    return (size + count - 1) / count;
  }
};

bool IsSetByPlatform(std::string_view key) {
  const std::string_view domain = key.substr(0, key.find('/'));
  constexpr auto kDomains = std::to_array<std::string_view>(
      {"eks.amazonaws.com", "eksctl.io", "cloud.google.com", "kubernetes.azure.com"});
  return domain == "kubernetes.io" || key == "agentpool" ||
         std::ranges::any_of(kDomains,
                             [&](std::string_view each) { return domain.ends_with(each); });
}

PoolOrder OrderOf(const kube::NodeGroup& group, const results::Optimize::NodeGroup& row,
                  Platform platform) {
  const kube::NodeGroup::Spec& spec = group.spec();
  PoolOrder order{.name = group.metadata().name(),
                  .type = spec.instance_type(),
                  .spot = spec.capacity_type() == "spot",
                  .size = row.size(),
                  .min_size = spec.min_size(),
                  .max_size = spec.max_size(),
                  .zones = {spec.zones().begin(), spec.zones().end()}};
  if (const kube::Quantity* disk = FindValue(spec.template_().capacity(), "ephemeral-storage"))
    order.disk_gib = static_cast<int>(Quantity::Parse(disk->text()).ToDouble() / kGibibyte);
  const std::string* arch = FindValue(spec.template_().labels(), "kubernetes.io/arch");
  std::string_view drivers = "STANDARD";
  if (FindValue(spec.template_().capacity(), "nvidia.com/gpu") != nullptr) drivers = "NVIDIA";
  if (FindValue(spec.template_().capacity(), "aws.amazon.com/neuron") != nullptr)
    drivers = "NEURON";
  order.image = fmt::format("AL2023_{}_{}",
                            arch != nullptr && *arch == "arm64" ? "ARM_64" : "x86_64", drivers);
  for (const std::string& label : row.labels()) {
    const std::string key = label.substr(0, label.find('='));
    if (!IsSetByPlatform(key)) order.labels[key] = label.substr(key.size() + 1);
  }
  for (const kube::Taint& taint : spec.template_().taints()) {
    const bool is_added = taint.key() == "kubernetes.azure.com/scalesetpriority" ||
                          (platform == Platform::kGke && (taint.key() == "kubernetes.io/arch" ||
                                                          taint.key() == "nvidia.com/gpu"));
    if (!is_added) order.taints.push_back(taint);
    order.is_system |= taint.key() == "CriticalAddonsOnly" && !order.spot;
  }
  if (platform == Platform::kAks) {
    // Azure's tools call eastus-1 just 1, and a node outside any zone is labelled 0.
    std::erase_if(order.zones,
                  [](const std::string& zone) { return zone.find('-') == std::string::npos; });
    for (std::string& zone : order.zones) zone.erase(0, zone.rfind('-') + 1);
  }
  return order;
}

std::vector<std::string> LabelTexts(const PoolOrder& order) {
  std::vector<std::string> texts;
  for (const auto& [key, value] : order.labels) texts.push_back(fmt::format("{}={}", key, value));
  return texts;
}

std::vector<std::string> TaintTexts(const PoolOrder& order) {
  std::vector<std::string> texts;
  for (const kube::Taint& taint : order.taints)
    texts.push_back(fmt::format("{}={}:{}", taint.key(), taint.value(), taint.effect()));
  return texts;
}

// " --flag=a,b", or nothing for an empty list.
std::string ListOption(std::string_view flag, const std::vector<std::string>& values) {
  if (values.empty()) return "";
  return " " + ShellWord(fmt::format("--{}={}", flag, fmt::join(values, ",")));
}

// For the options of az that take a word for each value. None of those may start with a dash.
std::string WordsOption(std::string_view flag, const std::vector<std::string>& values) {
  std::string text = values.empty() ? "" : fmt::format(" --{}", flag);
  for (const std::string& value : values)
    text += " " + ShellWord(value.substr(std::min(value.find_first_not_of('-'), value.size())));
  return text;
}

constexpr std::string_view kOnGke = R"(--cluster="$CLUSTER" --location="$LOCATION")";
constexpr std::string_view kOnAks =
    R"(--resource-group="$RESOURCE_GROUP" --cluster-name="$CLUSTER")";

std::string CreateCommand(Platform platform, const PoolOrder& order) {
  if (platform == Platform::kEks) {
    return fmt::format("eksctl create nodegroup --config-file=eksctl.yaml{}\n",
                       ListOption("include", {order.name}));
  }
  if (platform == Platform::kGke) {
    return fmt::format(
        "gcloud container node-pools create {} {}{}{}{}{}{} --disk-size={} --num-nodes={} "
        "--enable-autoscaling --total-min-nodes={} --total-max-nodes={}\n",
        ShellWord(order.name), kOnGke, ListOption("machine-type", {order.type}),
        order.spot ? " --spot" : "", ListOption("node-locations", order.zones),
        ListOption("node-labels", LabelTexts(order)), ListOption("node-taints", TaintTexts(order)),
        order.disk_gib, order.SizeInEachZone(), order.min_size, order.max_size);
  }
  return fmt::format(
      "az aks nodepool add {}{}{} --mode={}{}{}{}{} --node-osdisk-size={} --node-count={} "
      "--enable-cluster-autoscaler --min-count={} --max-count={}\n",
      kOnAks, ListOption("name", {order.name}), ListOption("node-vm-size", {order.type}),
      order.is_system ? "System" : "User", order.spot ? " --priority=Spot" : "",
      WordsOption("zones", order.zones), WordsOption("labels", LabelTexts(order)),
      ListOption("node-taints", TaintTexts(order)), order.disk_gib, order.size, order.min_size,
      order.max_size);
}

std::string DeleteCommand(Platform platform, const std::string& name) {
  if (platform == Platform::kEks) {
    return fmt::format("eksctl delete nodegroup --cluster=\"$CLUSTER\" --wait{}\n",
                       ListOption("name", {name}));
  }
  if (platform == Platform::kGke)
    return fmt::format("gcloud container node-pools delete {} -- {}\n", kOnGke, ShellWord(name));
  return fmt::format("az aks nodepool delete {}{}\n", kOnAks, ListOption("name", {name}));
}

// New groups come first, so that the pods have somewhere to go. A group whose name is used again
// has to be deleted before that.
std::string ReplacementScript(const Cluster& today, Platform platform,
                              const std::vector<PoolOrder>& orders) {
  std::set<std::string> old_names;
  for (const NodeGroup& group : today.groups) {
    if (group.type == NodeGroup::Type::kNodeGroup && !group.deleted)
      old_names.insert(PoolNameOf(today.dictionary, group));
  }
  std::string commands = platform == Platform::kEks   ? ": \"$CLUSTER\"\n"
                         : platform == Platform::kGke ? ": \"$CLUSTER\" \"$LOCATION\"\n"
                                                      : ": \"$CLUSTER\" \"$RESOURCE_GROUP\"\n";
  std::string in_place;
  for (const PoolOrder& order : orders) {
    if (old_names.erase(order.name) > 0) {
      in_place += DeleteCommand(platform, order.name) + CreateCommand(platform, order);
    } else {
      commands += CreateCommand(platform, order);
    }
  }
  if (!in_place.empty())
    commands +=
        "# Pods select these groups by name, and wait while they are replaced.\n" + in_place;
  commands += "# These drain and delete today's groups.\n";
  for (const std::string& name : old_names) commands += DeleteCommand(platform, name);
  return Script(platform == Platform::kEks
                    ? "Replaces the node groups. Set CLUSTER in the environment and in eksctl.yaml."
                    : "Replaces the node pools. Set the variables below in the environment.",
                commands);
}

std::string EksctlConfig(const Cluster& today, const std::vector<PoolOrder>& orders) {
  Document config(TextFormat::kYaml);
  config.Text("apiVersion", "eksctl.io/v1alpha5");
  config.Text("kind", "ClusterConfig");
  config.Object("metadata", [&] {
    config.Text("name", "CLUSTER");
    config.Text("region", RegionOfNodes(today).empty() ? "REGION" : RegionOfNodes(today));
  });
  config.Objects("managedNodeGroups", orders, [&](const PoolOrder& order) {
    config.Text("name", order.name);
    config.Texts("instanceTypes", std::array{order.type});
    if (order.spot) config.Literal("spot", "true");
    config.Number("minSize", order.min_size);
    config.Number("maxSize", order.max_size);
    config.Number("desiredCapacity", order.size);
    config.Number("volumeSize", order.disk_gib);
    if (!order.zones.empty()) config.Texts("availabilityZones", order.zones);
    config.Literal("propagateASGTags", "true");  // For the autoscaler to grow it from 0.
    config.Object("labels", [&] {
      for (const auto& [key, value] : order.labels) config.Text(key, value);
    });
    config.Objects("taints", order.taints,
                   [&](const kube::Taint& taint) { EmitFields(taint, config.emitter()); });
  });
  return config.Finish();
}

// Terraform's JSON syntax, in which every string is a template.
class TerraformWriter {
 public:
  std::string Write(Platform platform, const std::vector<PoolOrder>& orders) {
    const bool is_eks = platform == Platform::kEks;
    const bool is_gke = platform == Platform::kGke;
    file_.Object("variable", [&] {
      for (const char* name : is_eks ? std::vector{"cluster", "node_role_arn", "subnet_id_by_zone"}
                              : is_gke ? std::vector{"cluster", "location"}
                                       : std::vector{"cluster_id"})
        file_.Object(name, [] {});
    });
    file_.Object("resource", [&] {
      file_.Object(is_eks   ? "aws_eks_node_group"
                   : is_gke ? "google_container_node_pool"
                            : "azurerm_kubernetes_cluster_node_pool",
                   [&] {
                     int number = 0;
                     for (const PoolOrder& order : orders) {
                       file_.Object(fmt::format("group_{}", ++number), [&] {
                         is_eks ? Eks(order) : is_gke ? Gke(order) : Aks(order);
                       });
                     }
                   });
    });
    return file_.Finish();
  }

 private:
  static std::string Plain(std::string_view text) {
    return absl::StrReplaceAll(std::string(text), {{"${", "$${"}, {"%{", "%%{"}});
  }

  void PlainTexts(std::string_view key, std::vector<std::string> texts) {
    for (std::string& each : texts) each = Plain(each);
    if (!texts.empty()) file_.Texts(key, texts);
  }

  void Labels(std::string_view key, const PoolOrder& order) {
    file_.Object(key, [&] {
      for (const auto& [name, value] : order.labels) file_.Text(Plain(name), Plain(value));
    });
  }

  void TaintBlocks(const PoolOrder& order) {
    if (order.taints.empty()) return;
    file_.Objects("taint", order.taints, [&](const kube::Taint& taint) {
      file_.Text("key", Plain(taint.key()));
      file_.Text("value", Plain(taint.value()));
      file_.Text("effect", taint.effect() == "NoSchedule"  ? "NO_SCHEDULE"
                           : taint.effect() == "NoExecute" ? "NO_EXECUTE"
                                                           : "PREFER_NO_SCHEDULE");
    });
  }

  void Eks(const PoolOrder& order) {
    file_.Text("cluster_name", "${var.cluster}");
    file_.Text("node_group_name", Plain(order.name));
    file_.Text("node_role_arn", "${var.node_role_arn}");
    std::vector<std::string> subnets;
    for (const std::string& zone : order.zones)
      subnets.push_back(fmt::format("${{var.subnet_id_by_zone[{:?}]}}", Plain(zone)));
    file_.Texts("subnet_ids", subnets);
    PlainTexts("instance_types", {order.type});
    file_.Text("ami_type", order.image);
    file_.Text("capacity_type", order.spot ? "SPOT" : "ON_DEMAND");
    file_.Number("disk_size", order.disk_gib);
    file_.Object("scaling_config", [&] {
      file_.Number("min_size", order.min_size);
      file_.Number("max_size", order.max_size);
      file_.Number("desired_size", order.size);
    });
    Labels("labels", order);
    TaintBlocks(order);
    file_.Object("lifecycle", [&] {
      file_.Texts("ignore_changes", std::array{"scaling_config[0].desired_size"});
    });
  }

  void Gke(const PoolOrder& order) {
    file_.Text("name", Plain(order.name));
    file_.Text("cluster", "${var.cluster}");
    file_.Text("location", "${var.location}");
    PlainTexts("node_locations", order.zones);
    file_.Number("initial_node_count", order.SizeInEachZone());
    file_.Object("autoscaling", [&] {
      file_.Number("total_min_node_count", order.min_size);
      file_.Number("total_max_node_count", order.max_size);
    });
    file_.Object("node_config", [&] {
      file_.Text("machine_type", Plain(order.type));
      file_.Literal("spot", order.spot ? "true" : "false");
      file_.Number("disk_size_gb", order.disk_gib);
      Labels("labels", order);
      TaintBlocks(order);
    });
  }

  void Aks(const PoolOrder& order) {
    file_.Text("name", Plain(order.name));
    file_.Text("kubernetes_cluster_id", "${var.cluster_id}");
    file_.Text("vm_size", Plain(order.type));
    file_.Text("mode", order.is_system ? "System" : "User");
    file_.Text("priority", order.spot ? "Spot" : "Regular");
    PlainTexts("zones", order.zones);
    file_.Number("os_disk_size_gb", order.disk_gib);
    file_.Literal("auto_scaling_enabled", "true");
    file_.Number("node_count", order.size);
    file_.Number("min_count", order.min_size);
    file_.Number("max_count", order.max_size);
    Labels("node_labels", order);
    PlainTexts("node_taints", TaintTexts(order));
  }

  Document file_{TextFormat::kJson};
};

std::string NodeGroupManifests(std::span<const kube::NodeGroup> groups) {
  std::string text;
  for (const kube::NodeGroup& group : groups) {
    Document manifest(TextFormat::kYaml);
    manifest.Text("apiVersion", InfoOf(Kind::kNodeGroup).api_version);
    manifest.Text("kind", "NodeGroup");
    EmitFields(group, manifest.emitter());
    text += "---\n" + manifest.Finish();
  }
  return text;
}

}  // namespace

std::vector<AdviceFile> NodeGroupFiles(const Cluster& today, Platform platform,
                                       std::span<const kube::NodeGroup> groups,
                                       const results::Optimize& optimum) {
  std::vector<AdviceFile> files = {{"node-groups.yaml", NodeGroupManifests(groups)}};
  if (platform == Platform::kNone || platform == Platform::kOpenShift) return files;

  std::vector<PoolOrder> orders;
  for (const kube::NodeGroup& group : groups)
    orders.push_back(
        OrderOf(group, optimum.node_groups(static_cast<int>(orders.size())), platform));
  auto system = std::ranges::find(orders, true, &PoolOrder::is_system);
  if (system == orders.end()) {
    system = std::ranges::find_if(
        orders, [](const PoolOrder& each) { return !each.spot && each.taints.empty(); });
  }
  if (platform == Platform::kAks && system != orders.end()) {
    system->is_system = true;
    system->min_size = std::max(system->min_size, 1);
  }

  if (platform == Platform::kEks) files.push_back({"eksctl.yaml", EksctlConfig(today, orders)});
  files.push_back({"replace.sh", ReplacementScript(today, platform, orders)});
  files.push_back({"node-groups.tf.json", TerraformWriter().Write(platform, orders)});
  return files;
}

}  // namespace plimsoll
