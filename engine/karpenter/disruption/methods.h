#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <plimsoll/engine/karpenter/disruption/budgets.h>
#include <plimsoll/engine/karpenter/disruption/move.h>

namespace plimsoll::karpenter {

enum class Method : std::uint8_t { kEmptiness, kStaticDrift, kDrift, kMultiNode, kSingleNode };
inline constexpr std::size_t kMethodCount = 5;

// The methods in the order in which Karpenter tries them.
std::array<Method, kMethodCount> MethodsInOrder(const Rules& rules);
Reason ReasonOf(Method method);

// Nodes to remove, and what to launch first.
struct Command {
  Method method;
  Move move;
};

// Finds the command that each method would make on one ClusterState.
class CommandFinder {
 public:
  // `state` must outlive this object. With `needs_launch`, a move whose replacement cannot be
  // launched is passed over; the real Karpenter would start it, and give it up a moment later.
  CommandFinder(const ClusterState& state, bool needs_launch);

  std::optional<Command> Find(Method method);
  // The command of the first method that has one.
  std::optional<Command> FindFirst();

  // Whether the last Find had candidates, and no budget held any of them back. If it then found
  // nothing, Karpenter skips the method until the cluster changes, or for five minutes.
  bool has_judged_all() const { return has_judged_all_; }

  // Checks a command again after Karpenter's 15-second wait. Returns the nodes that may still go,
  // or nothing if the command is dropped. `types` are the instance types of its replacement.
  std::optional<std::vector<HostId>> Validate(Method method, std::span<const HostId> hosts,
                                              std::span<const Symbol> types);

 private:
  using List = std::vector<const Candidate*>;

  List CandidatesFor(Method method) const;
  // Walks the list, and takes each candidate whose pool has budget left.
  List WithinBudget(const List& candidates, Reason reason);
  List OfPoolsWithBudget(const List& candidates, Reason reason);
  bool IsUsable(const Move& move) const;
  std::optional<Move> FindStaticDrift(const List& candidates);
  std::optional<Move> FindDrift(List candidates);
  std::optional<Move> FindMultiNode(const List& candidates);
  std::optional<Move> FindSingleNode(const List& candidates);

  const ClusterState& state_;
  Context& context_;
  bool needs_launch_;
  MovePlanner planner_;
  IdVector<HostId, Candidate> candidates_;
  List by_rank_;
  bool has_judged_all_ = false;
};

}  // namespace plimsoll::karpenter
