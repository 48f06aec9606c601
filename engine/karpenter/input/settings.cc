#include <optional>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/autoscaler_container.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/karpenter/input/settings.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll::karpenter {
namespace {

void WarnOfWhatIsNotModelled(Options& options) {
  const auto warn_if = [&](bool is_set, std::string_view sentence) {
    if (is_set) options.notes.Warn(std::string(sentence));
  };
  warn_if(options.node_repair,
          "Karpenter's NodeRepair is not modelled, so no unhealthy node is replaced.");
  warn_if(options.capacity_buffer,
          "Karpenter's CapacityBuffer is not modelled, so no room is kept spare.");
  warn_if(options.reserved_enis != 0,
          "Karpenter's --reserved-enis is not modelled, so new nodes seem to hold too many pods.");
  warn_if(!options.ignores_resource_claims,
          "Karpenter's --ignore-dra-requests=false is not modelled, so a pod with resourceClaims "
          "gets no node.");
}

}  // namespace

Options ResolveOptions(const Cluster& cluster, const std::vector<Setting>& settings) {
  Options options;
  const std::vector<kube::Container> containers = ContainersOf(cluster, kProgram);
  if (!containers.empty()) {
    for (const std::string& argument : containers.front().args()) {
      const std::size_t equals = argument.find('=');
      if (argument.starts_with("--") && equals != std::string::npos)
        Apply(Flags(), {argument.substr(2, equals - 2), argument.substr(equals + 1)}, options);
    }
    options.version = MinorVersionOfImage(containers.front().image());
  } else {
    options.notes.Assume(
        "Karpenter's pod is not in the input, so flags not given here have their defaults.");
  }
  for (const Setting& setting : settings) Apply(Flags(), setting, options);

  if (!options.version) {
    options.notes.Assume(
        fmt::format("Karpenter is taken to be 1.{} (--karpenter-version).", kNewestRelease));
  } else if (*options.version > kNewestRelease) {
    options.notes.Warn(
        fmt::format("Karpenter 1.{} is newer than Plimsoll knows, so it follows the rules of 1.{}.",
                    *options.version, kNewestRelease));
  }
  options.rules = RulesOf(options.version.value_or(kNewestRelease));
  WarnOfWhatIsNotModelled(options);
  return options;
}

}  // namespace plimsoll::karpenter
