#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include <plimsoll/cluster/snapshot.h>

namespace plimsoll::deschedule {

enum class QosClass : std::uint8_t { kBestEffort, kBurstable, kGuaranteed };

// What the descheduler reads from a cohort, where that is not what the scheduler reads.
struct PodFacts {
  struct Owner {
    std::string kind;
    Symbol name;
    Symbol uid;
  };

  std::vector<Owner> owners;   // Controllers or not.
  std::vector<Symbol> images;  // Sorted, as spelt, and without those of init containers.
  // From the spec, whatever a resize has yet to give back; zeros and one kPodSlots included.
  AmountsId requests;
  std::vector<ResourceId> named_by_containers;  // In their requests.
  // The required terms, less their namespaceSelectors, which the descheduler ignores.
  std::vector<Term> anti_affinity;
  QosClass qos = QosClass::kBestEffort;  // By its containers.
  bool has_selector_or_affinity = false;
  bool has_local_storage = false;
  bool asks_for_eviction = false;
  bool prefers_no_eviction = false;

  bool HasOwnerAmong(const auto& kinds) const {
    return std::ranges::any_of(
        owners, [&](const Owner& owner) { return std::ranges::count(kinds, owner.kind) > 0; });
  }
};

// An absent priority is below every other.
inline std::optional<Priority> PriorityOf(const Shape& shape) {
  return shape.has_priority ? std::optional(shape.priority) : std::nullopt;
}

// Works out the facts of each cohort once. The references last as long as it does.
class FactFinder {
 public:
  explicit FactFinder(Snapshot& snapshot) : snapshot_(snapshot) {}

  const PodFacts& Of(CohortId cohort);
  const PodFacts& Of(PodId pod) { return Of(snapshot_.pod(pod).cohort); }

  // The pod that matters least comes first: by priority, QoS class and its own preference.
  void SortForEviction(PodList& pods);

 private:
  QosClass QosOf(PodId pod);

  Snapshot& snapshot_;
  IdVector<CohortId, std::unique_ptr<const PodFacts>> facts_;
  IdVector<StatusId, std::optional<std::string>> stated_qos_;
};

}  // namespace plimsoll::deschedule
