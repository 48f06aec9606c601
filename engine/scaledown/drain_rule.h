#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include <plimsoll/base/registry.h>
#include <plimsoll/base/time.h>
#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/config/options.h>
#include <plimsoll/engine/scaledown/budget_tracker.h>

namespace plimsoll {

// What becomes of a pod if its node is to go.
struct Drainability {
  enum class Outcome : std::uint8_t {
    kStay,   // It goes down with the node, and needs no other.
    kMove,   // It must find a place.
    kBlock,  // It keeps the node.
  };

  static constexpr Drainability Stay() { return {Outcome::kStay}; }
  static constexpr Drainability Move() { return {Outcome::kMove}; }
  static constexpr Drainability Block(std::string_view reason) { return {Outcome::kBlock, reason}; }

  Outcome outcome;
  std::string_view reason;  // Of a block: a text that lasts, such as those in reasons.h.
};

struct DrainContext {
  const Snapshot& snapshot;
  const AutoscalerOptions& options;
  BudgetTracker& budgets;
  Time now;
};

// Returns nothing to leave the pod to the next rule. A pod that all rules leave is moved.
using DrainRule = std::function<std::optional<Drainability>(const DrainContext&, PodId)>;
using DrainRuleRegistry = Registry<DrainRule>;

// The autoscaler's, in its order.
DrainRuleRegistry DefaultDrainRules();

// Reorders the nodes that scale-down is about to try. Null leaves the autoscaler's order.
using CandidateOrder = std::function<void(const Snapshot&, std::vector<NodeId>&)>;

}  // namespace plimsoll
