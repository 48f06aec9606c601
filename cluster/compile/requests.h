#pragma once

#include <functional>
#include <map>
#include <string>

#include <plimsoll/base/quantity.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/dictionary.h>
#include <plimsoll/proto/pod.pb.h>

namespace plimsoll {

// Exact quantities by resource name. An entry of zero is not the same as no entry.
using Quantities = std::map<std::string, Quantity, std::less<>>;

Quantities ToQuantities(const Repeated<kube::Amount>& amounts);
void AddTo(Quantities& total, const Quantities& more);

// Rounded up to millicores and whole units.
Amounts CompileAmounts(const Quantities& quantities, Dictionary& dictionary);

inline bool IsSidecar(const kube::Container& init_container) {
  return init_container.restart_policy() == "Always";
}

// The most that a pod's containers need at one time, each needing `of(container)`: either all of
// them running with their sidecars, or an init container with the sidecars that started before it.
Quantities PeakOverContainers(const kube::PodSpec& spec,
                              const std::function<Quantities(const kube::Container&)>& of);

struct RequestRules {
  // Of a pod on a node, whose containers may hold more than they ask for while being resized.
  const kube::PodStatus* status = nullptr;
  bool pod_level = true;
  // For containers that have no request for these resources.
  Quantities padding;
};

// A pod's request as the scheduler counts it, overhead included.
Quantities PodRequests(const kube::PodSpec& spec, const RequestRules& rules = {});

// Throws InputError for a negative request, which would give a node room that it does not have.
void CheckRequests(const kube::PodSpec& spec);
void CheckNotNegative(std::string_view field, const Repeated<kube::Amount>& amounts);

}  // namespace plimsoll
