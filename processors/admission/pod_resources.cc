#include <cmath>

#include <plimsoll/base/limits.h>
#include <plimsoll/processors/admission/pod_resources.h>

// Follows kubernetes/staging/src/k8s.io/component-helpers/resource/helpers.go and
// kubernetes/pkg/apis/core/v1/helper/qos/qos.go.

namespace plimsoll::admission {
namespace {

std::string DecimalSpelling(std::int64_t units) {
  std::string_view suffix;
  for (const std::string_view larger : {"k", "M", "G", "T", "P"}) {
    if (units == 0 || units % 1000 != 0) break;
    units /= 1000;
    suffix = larger;
  }
  return fmt::format("{}{}", units, suffix);
}

bool AsksForCpuOrMemory(const kube::Resources& resources) {
  const auto counts = [](const kube::Amount& amount) {
    return IsCpuOrMemory(amount.key()) && Quantity::Parse(amount.value().text()) > Quantity();
  };
  return std::ranges::any_of(resources.requests(), counts) ||
         std::ranges::any_of(resources.limits(), counts);
}

}  // namespace

std::vector<const kube::Container*> AllContainers(const kube::PodSpec& spec) {
  std::vector<const kube::Container*> all;
  for (const kube::Container& container : spec.containers()) all.push_back(&container);
  for (const kube::Container& container : spec.init_containers()) all.push_back(&container);
  return all;
}

std::vector<kube::Container*> AllContainers(kube::PodSpec& spec) {
  std::vector<kube::Container*> all;
  for (kube::Container& container : *spec.mutable_containers()) all.push_back(&container);
  for (kube::Container& container : *spec.mutable_init_containers()) all.push_back(&container);
  return all;
}

Requirements RequirementsOf(const kube::Resources& resources) {
  return {ToQuantities(resources.requests()), ToQuantities(resources.limits())};
}

Requirements ContainerTotals(const kube::PodSpec& spec) {
  const auto requests = [](const auto& each) { return ToQuantities(each.resources().requests()); };
  const auto limits = [](const auto& each) { return ToQuantities(each.resources().limits()); };
  return {PeakOverContainers(spec, requests), PeakOverContainers(spec, limits)};
}

Requirements PodTotals(const kube::PodSpec& spec) {
  Requirements totals = RequirementsOf(spec.resources());
  Requirements of_containers = ContainerTotals(spec);
  totals.requests.merge(of_containers.requests);
  totals.limits.merge(of_containers.limits);
  return totals;
}

bool IsBestEffort(const kube::PodSpec& spec) {
  return !AsksForCpuOrMemory(spec.resources()) &&
         std::ranges::none_of(AllContainers(spec), [](const kube::Container* container) {
           return AsksForCpuOrMemory(container->resources());
         });
}

// The API server remembers whether a quantity was written with a binary or a decimal suffix.
// Plimsoll does not, so it picks the shorter form, which is nearly always the original.
std::string Spelling(std::string_view resource, Quantity quantity) {
  std::string binary = quantity.ToString();
  if (!quantity.IsWhole() || std::abs(quantity.ToDouble()) > limits::kAmount) return binary;
  const std::string decimal = DecimalSpelling(quantity.Units());
  const bool is_bytes = resource.ends_with("memory") || resource.ends_with("storage") ||
                        resource.find("hugepages-") != std::string_view::npos;
  return is_bytes && binary.size() <= decimal.size() ? binary : decimal;
}

void FillIn(Repeated<kube::Amount>& amounts, const Repeated<kube::Amount>& defaults) {
  for (const kube::Amount& amount : defaults) {
    if (FindValue(amounts, amount.key()) == nullptr) *amounts.Add() = amount;
  }
}

Repeated<kube::Amount> ToAmounts(const Quantities& quantities) {
  Repeated<kube::Amount> amounts;
  for (const auto& [resource, quantity] : quantities) {
    kube::Amount& amount = *amounts.Add();
    amount.set_key(resource);
    amount.mutable_value()->set_text(Spelling(resource, quantity));
  }
  return amounts;
}

}  // namespace plimsoll::admission
