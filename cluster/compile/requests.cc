#include <plimsoll/cluster/compile/requests.h>

// Follows kubernetes/staging/src/k8s.io/component-helpers/resource/helpers.go.

namespace plimsoll {
namespace {

void RaiseTo(Quantities& peak, const Quantities& other) {
  for (const auto& [name, quantity] : other) {
    const auto [entry, added] = peak.emplace(name, quantity);
    entry->second = std::max(entry->second, quantity);
  }
}

// Returns the resources in the container's status, or null if the kubelet has reported none.
const kube::Resources* HeldBy(const kube::Container& container, const kube::PodStatus& status) {
  for (const auto* statuses : {&status.container_statuses(), &status.init_container_statuses()}) {
    for (const kube::ContainerStatus& each : *statuses) {
      if (each.name() == container.name() && each.has_resources()) return &each.resources();
    }
  }
  return nullptr;
}

bool IsResizeInfeasible(const kube::PodStatus& status) {
  return std::ranges::any_of(status.conditions(), [](const kube::Condition& condition) {
    return condition.type() == "PodResizePending" && condition.reason() == "Infeasible";
  });
}

Quantities ContainerRequests(const kube::Container& container, const RequestRules& rules) {
  Quantities requests = ToQuantities(container.resources().requests());
  if (const auto* held = rules.status != nullptr ? HeldBy(container, *rules.status) : nullptr) {
    if (IsResizeInfeasible(*rules.status)) requests.clear();
    RaiseTo(requests, ToQuantities(held->requests()));
  }
  requests.insert(rules.padding.begin(), rules.padding.end());
  return requests;
}

// Only a kubelet that can resize a whole pod reports the pod's own resources.
Quantities PodLevelRequests(const kube::PodSpec& spec, const kube::PodStatus* status) {
  Quantities requests = ToQuantities(spec.resources().requests());
  if (requests.empty() || status == nullptr || !status->has_resources()) return requests;
  const Quantities held = ToQuantities(status->resources().requests());
  for (auto& [name, quantity] : requests) {
    const auto found = held.find(name);
    if (found == held.end()) continue;
    quantity = IsResizeInfeasible(*status) ? found->second : std::max(quantity, found->second);
  }
  return requests;
}

}  // namespace

Quantities ToQuantities(const Repeated<kube::Amount>& amounts) {
  Quantities quantities;
  for (const kube::Amount& amount : amounts) {
    quantities[amount.key()] = Quantity::Parse(amount.value().text());
  }
  return quantities;
}

void AddTo(Quantities& total, const Quantities& more) {
  for (const auto& [name, quantity] : more) total[name] += quantity;
}

Amounts CompileAmounts(const Quantities& quantities, Dictionary& dictionary) {
  Amounts amounts;
  for (const auto& entry : quantities) {
    WithinField(entry.first, [&] {
      const ResourceId resource = dictionary.InternResource(entry.first);
      amounts.push_back(
          {resource, resource == kCpu ? entry.second.Millis() : entry.second.Units()});
    });
  }
  std::ranges::sort(amounts, {}, &Amount::resource);
  return amounts;
}

Quantities PeakOverContainers(const kube::PodSpec& spec,
                              const std::function<Quantities(const kube::Container&)>& of) {
  Quantities running;
  Quantities peak;
  for (const kube::Container& container : spec.init_containers()) {
    Quantities own = of(container);
    if (IsSidecar(container)) {
      AddTo(running, own);
    } else {
      AddTo(own, running);
      RaiseTo(peak, own);
    }
  }
  for (const kube::Container& container : spec.containers()) AddTo(running, of(container));
  RaiseTo(running, peak);
  return running;
}

Quantities PodRequests(const kube::PodSpec& spec, const RequestRules& rules) {
  Quantities requests = PeakOverContainers(
      spec, [&](const kube::Container& container) { return ContainerRequests(container, rules); });
  if (rules.pod_level) {
    for (const auto& [name, quantity] : PodLevelRequests(spec, rules.status)) {
      if (name == "cpu" || name == "memory" || name.starts_with("hugepages-")) {
        requests[name] = quantity;
      }
    }
  }
  AddTo(requests, ToQuantities(spec.overhead()));
  return requests;
}

void CheckNotNegative(std::string_view field, const Repeated<kube::Amount>& amounts) {
  for (const kube::Amount& amount : amounts) {
    const std::string& text = amount.value().text();
    if (text.find('-') != std::string::npos && Quantity::Parse(text) < Quantity()) {
      throw InputError(fmt::format("{}.{}", field, amount.key()), "must not be negative");
    }
  }
}

void CheckRequests(const kube::PodSpec& spec) {
  const auto check = [](const auto& holder) {
    CheckNotNegative("resources.requests", holder.resources().requests());
  };
  ForEachIn("containers", spec.containers(), check);
  ForEachIn("initContainers", spec.init_containers(), check);
  check(spec);
  CheckNotNegative("overhead", spec.overhead());
}

void SetAmount(Repeated<kube::Amount>& amounts, std::string_view key, std::string_view quantity) {
  EraseIf(amounts, [&](const kube::Amount& each) { return each.key() == key; });
  kube::Amount& amount = *amounts.Add();
  amount.set_key(std::string(key));
  amount.mutable_value()->set_text(std::string(quantity));
}

}  // namespace plimsoll
