#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <re2/re2.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cloud/machines.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/readable_amounts.h>

namespace plimsoll {
namespace {

// CPU is in millicores; memory and disk are in MiB.
struct MachineSize {
  double cpu = 0;
  double memory = 0;
  double disk = 0;
};

struct Machine {
  MachineSize capacity;
  MachineSize overhead;  // System reservations plus the kubelet's eviction threshold.
  int pods = 0;
};

constexpr int kKubeletMaxPods = 110;
constexpr double kEvictionMib = 100;
constexpr double kNoEnd = std::numeric_limits<double>::infinity();

// The rate at which one slice of a resource is reserved, as in a tax bracket.
struct Bracket {
  double up_to;
  int per_ten_thousand;
};
using Brackets = std::span<const Bracket>;

constexpr auto kCpuBrackets =
    std::to_array<Bracket>({{1000, 600}, {2000, 100}, {4000, 50}, {kNoEnd, 25}});
constexpr auto kAksCpuBrackets =
    std::to_array<Bracket>({{1000, 600}, {2000, 400}, {4000, 200}, {kNoEnd, 100}});
constexpr auto kMemoryBrackets = std::to_array<Bracket>(
    {{4 << 10, 2500}, {8 << 10, 2000}, {16 << 10, 1000}, {128 << 10, 600}, {kNoEnd, 200}});

double ReservedOf(double amount, Brackets brackets) {
  double reserved = 0;
  double from = 0;
  for (const auto& [up_to, rate] : brackets) {
    reserved += std::floor(std::max(0.0, std::min(amount, up_to) - from) * rate / 10'000);
    from = up_to;
  }
  return reserved;
}

MachineSize AdvertisedSize(const InstanceType& type, const MachineOptions& options, int disk_gib) {
  return {type.vcpu * 1000, type.memory_mib, options.disk_gib.value_or(disk_gib) * 1024.0};
}

Machine EksMachine(const InstanceType& type, const MachineOptions& options) {
  // The EKS image reserves memory for its default pod limit, even if `max_pods` overrides that.
  const int own_pods = type.max_pods.value_or(kKubeletMaxPods);
  const int managed_cap = type.vcpu < 30 ? kKubeletMaxPods : 250;
  const int pods = options.is_eks_managed ? std::min(own_pods, managed_cap) : own_pods;
  MachineSize size = AdvertisedSize(type, options, 20);
  if (type.arch == "arm64") size.memory -= 64;
  size.memory -= std::ceil(size.memory * 75 / 1000);
  return {size,
          {ReservedOf(size.cpu, kCpuBrackets), (11.0 * own_pods) + 255 + kEvictionMib,
           1024 + (size.disk / 10)},
          options.max_pods.value_or(pods)};
}

Machine GkeMachine(const InstanceType& type, const MachineOptions& options) {
  const int pods = options.max_pods.value_or(type.max_pods.value_or(kKubeletMaxPods));
  const double physical = type.memory_mib;
  MachineSize size = AdvertisedSize(type, options, 100);
  size.memory -= (physical / 64) + 16 + (physical > 3 << 10 ? 64 : 0) +
                 (physical <= 8 << 10 ? 8 : 0) + std::min(0.00175 * physical, 248.0);

  const bool shares_cores = type.name.starts_with("e2-") && type.vcpu < 2;
  size.cpu = shares_cores ? 2000 : std::ceil(type.vcpu) * 1000;
  double cpu = ReservedOf(size.cpu, kCpuBrackets);
  double memory = physical < 1 << 10 ? 255 : ReservedOf(physical, kMemoryBrackets);
  if (options.kubernetes_minor >= 37) {
    cpu = std::min(cpu, 1000.0);
    memory = std::min(memory, (15.0 * pods) + 500);
  }
  const double disk = std::min({size.disk / 2, (0.35 * size.disk) + (6 << 10), 100.0 * 1024});
  return {size, {shares_cores ? 1060 : cpu, memory + kEvictionMib, (size.disk / 10) + disk}, pods};
}

Machine AksMachine(const InstanceType& type, const MachineOptions& options) {
  constexpr int kOverlayMaxPods = 250;
  const int pods = options.max_pods.value_or(type.max_pods.value_or(kOverlayMaxPods));
  MachineSize size = AdvertisedSize(type, options, 128);
  // Standard_E8-2s_v5 is billed for 8 cores, and has 2.
  if (int cores = 0; RE2::PartialMatch(type.name, R"(^[A-Za-z]+_[A-Za-z]+\d+-(\d+))", &cores))
    size.cpu = cores * 1000.0;
  const bool is_old = options.kubernetes_minor > 0 && options.kubernetes_minor < 29;
  const double memory = is_old ? ReservedOf(size.memory, kMemoryBrackets) + 750
                               : std::min((20.0 * pods) + 50, size.memory / 4) + kEvictionMib;
  const double for_windows = options.windows ? 2 << 10 : 0;
  return {
      size, {ReservedOf(size.cpu, kAksCpuBrackets), memory + for_windows, size.disk / 10}, pods};
}

Machine MachineOf(const InstanceType& type, const MachineOptions& options) {
  switch (type.provider()) {
    case CloudProvider::kAws:
      return EksMachine(type, options);
    case CloudProvider::kGcp:
      return GkeMachine(type, options);
    case CloudProvider::kAzure:
      return AksMachine(type, options);
    case CloudProvider::kUnknown:
      break;
  }
  return {AdvertisedSize(type, options, 100),
          {},
          options.max_pods.value_or(type.max_pods.value_or(kKubeletMaxPods))};
}

void SetMachineAmounts(const InstanceType& type, MachineSize size, int pods,
                       Repeated<kube::Amount>& amounts) {
  const auto add = [&](std::string_view name, ResourceId like, double value, std::int64_t unit) {
    kube::Amount& amount = *amounts.Add();
    amount.set_key(std::string(name));
    const std::int64_t whole = static_cast<std::int64_t>(std::max(value, 0.0)) * unit;
    amount.mutable_value()->set_text(QuantityOf({like, whole}).ToString());
  };
  amounts.Clear();
  add("cpu", kCpu, std::round(size.cpu), 1);
  add("memory", kMemory, size.memory, kMebibyte);
  add("ephemeral-storage", kEphemeralStorage, size.disk, kMebibyte);
  add("pods", kPodSlots, pods, 1);
  if (type.gpus > 0) add(GpuResourceOf(type), kGpu, std::ceil(type.gpus), 1);
}

void MarkCapacityType(CloudProvider provider, bool spot, kube::NodeGroup::Template& node) {
  Repeated<kube::Entry>& labels = *node.mutable_labels();
  if (provider == CloudProvider::kAws) {
    SetValue(labels, "eks.amazonaws.com/capacityType", spot ? "SPOT" : "ON_DEMAND");
  } else if (spot && provider == CloudProvider::kGcp) {
    SetValue(labels, "cloud.google.com/gke-spot", "true");
    SetValue(labels, "cloud.google.com/gke-provisioning", "spot");
  } else if (spot && provider == CloudProvider::kAzure) {
    kube::Taint& taint = *node.add_taints();
    taint.set_key("kubernetes.azure.com/scalesetpriority");
    taint.set_value("spot");
    taint.set_effect("NoSchedule");
    SetValue(labels, taint.key(), taint.value());
  } else if (spot) {
    SetValue(labels, "node.kubernetes.io/capacity", "spot");
  }
}

}  // namespace

std::string_view GpuResourceOf(const InstanceType& type) {
  const std::string maker = Lowercase(type.gpu_maker);
  if (maker == "amd") return "amd.com/gpu";
  return maker == "habana" ? "habana.ai/gaudi" : kStandardResources[kGpu.index()];
}

std::int64_t EksReservedCpu(std::int64_t millicores) {
  return static_cast<std::int64_t>(ReservedOf(static_cast<double>(millicores), kCpuBrackets));
}

kube::NodeGroup::Template BootedTemplate(const InstanceType& type, const MachineOptions& options) {
  kube::NodeGroup::Template node;
  SetValue(*node.mutable_labels(), "kubernetes.io/arch", type.arch);
  SetValue(*node.mutable_labels(), "kubernetes.io/os", options.windows ? "windows" : "linux");
  SetValue(*node.mutable_labels(), "node.kubernetes.io/instance-type", type.name);
  MarkCapacityType(type.provider(), options.spot, node);

  auto [capacity, overhead, pods] = MachineOf(type, options);
  const MachineSize allocatable{
      type.allocatable_cpu_milli.value_or(capacity.cpu - overhead.cpu),
      type.allocatable_memory_mib.value_or(capacity.memory - overhead.memory),
      capacity.disk - overhead.disk};
  capacity.memory = std::max(capacity.memory, allocatable.memory);
  SetMachineAmounts(type, capacity, pods, *node.mutable_capacity());
  SetMachineAmounts(type, allocatable, pods, *node.mutable_allocatable());
  return node;
}

bool ExpectsNoReservation(CloudProvider provider) {
  return provider == CloudProvider::kAws || provider == CloudProvider::kAzure;
}

kube::NodeGroup::Template ExpectedTemplate(const InstanceType& type,
                                           const MachineOptions& options) {
  kube::NodeGroup::Template node = BootedTemplate(type, options);
  if (type.provider() != CloudProvider::kUnknown) node.set_kube_proxy(true);
  if (!ExpectsNoReservation(type.provider())) return node;

  const MachineSize size = MachineOf(type, options).capacity;
  SetMachineAmounts(type, {size.cpu, type.memory_mib, size.disk}, kKubeletMaxPods,
                    *node.mutable_capacity());
  if (type.provider() == CloudProvider::kAws) {
    EraseIf(*node.mutable_capacity(),
            [](const kube::Amount& each) { return each.key() == "ephemeral-storage"; });
    SetValue(*node.mutable_labels(), "kubernetes.io/os", "linux");
  } else if (type.gpus > 0 && GpuResourceOf(type) == kStandardResources[kGpu.index()]) {
    SetValue(*node.mutable_labels(), "kubernetes.azure.com/accelerator", "nvidia");
  }
  *node.mutable_allocatable() = node.capacity();
  return node;
}

InstanceType InstanceTypeLike(const Dictionary& dictionary, const Node& node) {
  const auto amount = [&](AmountsId amounts, ResourceId resource, std::int64_t unit = 1) {
    return static_cast<double>(AmountOf(dictionary[amounts], resource)) / static_cast<double>(unit);
  };
  const Symbol arch = LabelOf(dictionary, node, dictionary.Find("kubernetes.io/arch"));
  return {.name = std::string(dictionary[InstanceTypeOf(dictionary, node)]),
          .arch = arch ? std::string(dictionary[arch]) : "amd64",
          .vcpu = amount(node.capacity, kCpu, 1000),
          .memory_mib = amount(node.capacity, kMemory, kMebibyte),
          .gpus = amount(node.capacity, kGpu),
          .max_pods = static_cast<int>(amount(node.allocatable, kPodSlots)),
          .allocatable_cpu_milli = amount(node.allocatable, kCpu),
          .allocatable_memory_mib = amount(node.allocatable, kMemory, kMebibyte)};
}

std::string_view VolumeZoneLabelOf(CloudProvider provider) {
  constexpr auto kLabels =
      std::to_array<std::string_view>({"", "topology.ebs.csi.aws.com/zone", "topology.gke.io/zone",
                                       "topology.disk.csi.azure.com/zone"});
  return kLabels.at(static_cast<std::size_t>(provider));
}

}  // namespace plimsoll
