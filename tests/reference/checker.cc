#include "reference/checker.h"

#include <algorithm>
#include <optional>
#include <set>

#include "reference/rules.h"

namespace plimsoll::test::reference {
namespace {

// The nodes that the pod names, if each of its terms names some.
std::optional<std::set<std::string>> NamedSet(const kube::Pod& pod) {
  const auto& terms = pod.spec().affinity().node_affinity().required().node_selector_terms();
  if (terms.empty()) return std::nullopt;
  std::set<std::string> named;
  for (const kube::NodeSelectorTerm& term : terms) {
    std::set<std::string> in_term;
    for (const kube::Requirement& field : term.match_fields()) {
      if (field.operator_() == "In") in_term.insert(field.values(0));
    }
    if (in_term.empty()) return std::nullopt;
    if (in_term.size() == 1) named.merge(in_term);  // No node has two names.
  }
  return named;
}

Reasons RejectionForNames(const World& /*world*/, const kube::Pod& pod, const Host& /*host*/) {
  const auto named = NamedSet(pod);
  if (!named || !named->empty()) return {};
  return {"pod affinity terms conflict"};
}

Reasons OutsideNamedSet(const World& /*world*/, const kube::Pod& pod, const Host& host) {
  const auto named = NamedSet(pod);
  if (!named || named->contains(host.node.metadata().name())) return {};
  return {"node(s) didn't satisfy plugin(s) [NodeAffinity]"};
}

Reasons NodeUnschedulable(const World& /*world*/, const kube::Pod& pod, const Host& host) {
  kube::Taint cordon;
  cordon.set_key("node.kubernetes.io/unschedulable");
  cordon.set_effect("NoSchedule");
  if (!host.node.spec().unschedulable() || Tolerates(pod, cordon)) return {};
  return {"node(s) were unschedulable"};
}

Reasons TaintToleration(const World& /*world*/, const kube::Pod& pod, const Host& host) {
  if (ToleratesTaints(pod, host)) return {};
  return {"node(s) had untolerated taint(s)"};
}

Reasons NodeAffinity(const World& /*world*/, const kube::Pod& pod, const Host& host) {
  if (SuitsNodeAffinity(pod, host)) return {};
  return {"node(s) didn't match Pod's node affinity/selector"};
}

std::vector<kube::Container::Port> HostPortsOf(const kube::Pod& pod) {
  std::vector<kube::Container::Port> ports;
  for (const kube::Container& each : pod.spec().containers()) {
    ports.insert(ports.end(), each.ports().begin(), each.ports().end());
  }
  for (const kube::Container& each : pod.spec().init_containers()) {
    if (IsSidecar(each)) ports.insert(ports.end(), each.ports().begin(), each.ports().end());
  }
  return ports;
}

bool Clash(const kube::Container::Port& first, const kube::Container::Port& second) {
  const auto is_any = [](const std::string& ip) { return ip.empty() || ip == "0.0.0.0"; };
  return first.host_port() > 0 && first.host_port() == second.host_port() &&
         first.protocol() == second.protocol() &&
         (first.host_ip() == second.host_ip() || is_any(first.host_ip()) ||
          is_any(second.host_ip()));
}

Reasons NodePorts(const World& /*world*/, const kube::Pod& pod, const Host& host) {
  for (const kube::Container::Port& wanted : HostPortsOf(pod)) {
    for (const kube::Pod& other : host.pods) {
      for (const kube::Container::Port& used : HostPortsOf(other)) {
        if (Clash(wanted, used)) {
          return {"node(s) didn't have free ports for the requested pod ports"};
        }
      }
    }
  }
  return {};
}

Reasons NodeResourcesFit(const World& /*world*/, const kube::Pod& pod, const Host& host) {
  Reasons reasons;
  Totals free = FreeOn(host);
  for (const auto& [name, request] : RequestsOf(pod)) {
    if (request <= 0 || request <= free[name]) continue;
    reasons.push_back(name == "pods" ? "Too many pods" : "Insufficient " + name);
  }
  return reasons;
}

}  // namespace

Reasons WhyNot(const World& world, const kube::Pod& pod, const Host& host) {
  for (const auto filter :
       {RejectionForNames, RejectionForClaims, OutsideNamedSet, NodeUnschedulable, TaintToleration,
        NodeAffinity, NodePorts, NodeResourcesFit, VolumeRestrictions, NodeVolumeLimits,
        VolumeBinding, VolumeZone, PodTopologySpread, InterPodAffinity}) {
    Reasons reasons = filter(world, pod, host);
    std::ranges::sort(reasons);
    if (!reasons.empty()) return reasons;
  }
  return {};
}

}  // namespace plimsoll::test::reference
