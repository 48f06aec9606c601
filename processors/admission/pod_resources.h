#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/cluster/compile/requests.h>

// A pod's requests and limits as the API server sees them.
namespace plimsoll::admission {

// Returns the regular containers, then the init containers.
std::vector<const kube::Container*> AllContainers(const kube::PodSpec& spec);
std::vector<kube::Container*> AllContainers(kube::PodSpec& spec);

inline bool IsHugePages(std::string_view resource) { return resource.starts_with("hugepages-"); }
inline bool IsCpuOrMemory(std::string_view resource) {
  return resource == "cpu" || resource == "memory";
}

struct Requirements {
  Quantities requests;
  Quantities limits;
};

Requirements RequirementsOf(const kube::Resources& resources);
// The peak requests and limits of the containers, ignoring pod-level resources.
Requirements ContainerTotals(const kube::PodSpec& spec);
// Like ContainerTotals, but pod-level resources take precedence. Overhead is left out.
Requirements PodTotals(const kube::PodSpec& spec);

bool IsBestEffort(const kube::PodSpec& spec);

// Formats a quantity as the API server does: "1500m", "2k", "1G", "512Mi".
std::string Spelling(std::string_view resource, Quantity quantity);

// Copies from `defaults` each resource that `amounts` lacks.
void FillIn(Repeated<kube::Amount>& amounts, const Repeated<kube::Amount>& defaults);
Repeated<kube::Amount> ToAmounts(const Quantities& quantities);

}  // namespace plimsoll::admission
