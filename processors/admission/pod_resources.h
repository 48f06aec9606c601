#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/cluster/compile/requests.h>

// A pod's requests and limits as the API server sees them.
namespace plimsoll::admission {

// The regular ones, then the init containers.
std::vector<const kube::Container*> AllContainers(const kube::PodSpec& spec);
std::vector<kube::Container*> AllContainers(kube::PodSpec& spec);

inline bool IsHugePages(std::string_view resource) { return resource.starts_with("hugepages-"); }
inline bool IsCpuOrMemory(std::string_view resource) {
  return resource == "cpu" || resource == "memory";
}
// One that Kubernetes itself does not define, such as nvidia.com/gpu.
bool IsExtended(std::string_view resource);

struct Requirements {
  Quantities requests;
  Quantities limits;
};

Requirements RequirementsOf(const kube::Resources& resources);
// The peak over its containers, whatever the pod says of itself.
Requirements ContainerTotals(const kube::PodSpec& spec);
// The same, but for what the pod does say. Overhead is left out.
Requirements PodTotals(const kube::PodSpec& spec);

bool IsBestEffort(const kube::PodSpec& spec);

// As the API server prints it: "1500m", "2k", "1G", "512Mi".
std::string Spelling(std::string_view resource, Quantity quantity);

// Adds those of `defaults` that `amounts` lacks.
void FillIn(Repeated<kube::Amount>& amounts, const Repeated<kube::Amount>& defaults);
Repeated<kube::Amount> ToAmounts(const Quantities& quantities);

}  // namespace plimsoll::admission
