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

// Converts to Amounts, rounding CPU up to millicores and other resources up to whole units.
Amounts CompileAmounts(const Quantities& quantities, Dictionary& dictionary);

inline bool IsSidecar(const kube::Container& init_container) {
  return init_container.restart_policy() == "Always";
}

// The most that a pod's containers need at one time, where each needs `of(container)`. That is
// either all regular containers and sidecars, or one init container and the sidecars before it.
Quantities PeakOverContainers(const kube::PodSpec& spec,
                              const std::function<Quantities(const kube::Container&)>& of);

struct RequestRules {
  // The status of a bound pod. During a resize, its containers may hold more than the spec asks.
  const kube::PodStatus* status = nullptr;
  bool pod_level = true;
  // Default requests, for containers that do not request these resources.
  Quantities padding;
};

// A pod's request as the scheduler counts it, overhead included.
Quantities PodRequests(const kube::PodSpec& spec, const RequestRules& rules = {});

// Throws InputError for a negative request, which would give a node room that it does not have.
void CheckRequests(const kube::PodSpec& spec);
void CheckNotNegative(std::string_view field, const Repeated<kube::Amount>& amounts);

// Sets `key` in a list of kube::Amount.
void SetAmount(google::protobuf::RepeatedPtrField<kube::Amount>& amounts, std::string_view key,
               std::string_view quantity);

}  // namespace plimsoll
