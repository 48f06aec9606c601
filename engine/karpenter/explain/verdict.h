#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <plimsoll/engine/karpenter/disruption/methods.h>

namespace plimsoll::karpenter {

// What Karpenter would do with one node if it were the only candidate.
struct Verdict {
  struct Finding : UnremovableCode {
    // False if the node would go by another method, once the other findings were cleared.
    bool is_decisive = true;
    std::optional<Reason> reason;  // The method that it stops, for a budget or a move.
    std::shared_ptr<const Move> move;
  };

  bool IsRemovable() const { return findings.empty(); }

  Candidate candidate;
  std::vector<Finding> findings;  // The first is the one that Karpenter stops at.
  // For a removable node: Empty, Drifted, Underutilized or Expired, and where its pods go.
  std::string_view why_removable;
  Move move;
};

// Judges the nodes of one ClusterState.
class Judge {
 public:
  // `state` must outlive this object.
  explicit Judge(const ClusterState& state) : state_(state), planner_(state, /*explains=*/true) {}

  const ClusterState& state() const { return state_; }
  Verdict VerdictOn(HostId host);
  const Allowance& AllowanceFor(const Pool& pool, Reason reason);

 private:
  // The move that the method for `reason` would try. Absent if the node is no candidate for it.
  std::optional<Move> MoveFor(const Candidate& candidate, Reason reason);

  const ClusterState& state_;
  MovePlanner planner_;
  std::map<std::pair<const Pool*, Reason>, Allowance> allowances_;
};

}  // namespace plimsoll::karpenter
