#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include <plimsoll/cluster/ids.h>

// Texts that decisions look for. Every Dictionary interns them first, so their ids are constants.
namespace plimsoll::symbols {

inline constexpr auto kTexts = std::to_array<std::string_view>({
    "",
    "<node name>",
    "kubernetes.io/hostname",
    "topology.kubernetes.io/zone",
    "topology.kubernetes.io/region",
    "failure-domain.beta.kubernetes.io/zone",
    "failure-domain.beta.kubernetes.io/region",
    "node.kubernetes.io/instance-type",
    "beta.kubernetes.io/instance-type",
    "node.kubernetes.io/unschedulable",
    "node.kubernetes.io/unreachable",
    "ToBeDeletedByClusterAutoscaler",
    "default-scheduler",
    "system-node-critical",
    "0.0.0.0",
    "Ready",
    "DiskPressure",
    "NetworkUnavailable",
    "True",
    "False",
    "Unknown",
    "true",
    "cluster-autoscaler.kubernetes.io/template-node",
    "false",
    "kube-system",
    "DeletionCandidateOfClusterAutoscaler",
    "cluster-autoscaler.kubernetes.io/safe-to-evict",
    "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes",
    "cluster-autoscaler.kubernetes.io/scale-down-disabled",
    "controller.kubernetes.io/pod-deletion-cost",
    "k8s.amazonaws.com/accelerator",
    "cloud.google.com/gke-accelerator",
    "kubernetes.azure.com/accelerator",
    "cluster-api/accelerator",
    "cloud.digitalocean.com/gpu-node",
});

consteval Symbol Of(std::string_view text) {
  const auto* found = std::ranges::find(kTexts, text);
  return found != kTexts.end() ? Symbol(found - kTexts.begin()) : throw "add the text to kTexts";
}

inline constexpr Symbol kEmpty = Of("");
// No label can have this key: it stands for `metadata.name`, as a selector's or a topology's key.
inline constexpr Symbol kNodeName = Of("<node name>");
inline constexpr Symbol kHostname = Of("kubernetes.io/hostname");
inline constexpr Symbol kZone = Of("topology.kubernetes.io/zone");
inline constexpr Symbol kRegion = Of("topology.kubernetes.io/region");
inline constexpr Symbol kBetaZone = Of("failure-domain.beta.kubernetes.io/zone");
inline constexpr Symbol kBetaRegion = Of("failure-domain.beta.kubernetes.io/region");
inline constexpr Symbol kInstanceType = Of("node.kubernetes.io/instance-type");
inline constexpr Symbol kBetaInstanceType = Of("beta.kubernetes.io/instance-type");
inline constexpr Symbol kCordon = Of("node.kubernetes.io/unschedulable");
inline constexpr Symbol kUnreachable = Of("node.kubernetes.io/unreachable");
inline constexpr Symbol kToBeDeleted = Of("ToBeDeletedByClusterAutoscaler");
inline constexpr Symbol kTemplateNode = Of("cluster-autoscaler.kubernetes.io/template-node");
inline constexpr Symbol kDefaultScheduler = Of("default-scheduler");
inline constexpr Symbol kAnyAddress = Of("0.0.0.0");

// The name and hostname of a node that exists only inside a trial: unique, and without a text.
inline constexpr std::size_t kFirstNameless = std::size_t{1} << 31;
constexpr Symbol Nameless(NodeId node) { return Symbol(kFirstNameless + node.index()); }
constexpr bool HasText(Symbol symbol) { return symbol.index() < kFirstNameless; }

}  // namespace plimsoll::symbols
