#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include <plimsoll/engine/timeline/planner.h>

namespace plimsoll {

// Adds replicas to some workloads, in proportion to what they have, for as long as they all run.
//
// The count is that of adding them one at a time. It is found in trials of batches that double
// until one fails and then halve, since each step costs a round of every loop.
class Growth {
 public:
  // How room may be made.
  enum class Means : std::uint8_t { kFreeRoom, kPreempting, kScaleUp };

  struct Member {
    ObjectKey key;
    int base = 0;  // Its replicas at the start.
    int weight() const { return std::max(base, 1); }
  };

  // The workloads have replicas. It adds no more than `most` in all.
  Growth(Planner& planner, const std::vector<ObjectKey>& workloads, int most);

  const std::vector<Member>& members() const { return members_; }

  // Goes on from where it is, as far as those means allow. Returns false if `most` stopped it.
  bool Exhaust(Means means);

  // The largest multiple of their replicas that all have reached, and what it adds to each.
  double Multiple() const;
  std::vector<int> AddedInProportion() const;

  // Adds the replica that does not run, and has `look` see the cluster with it; then takes it back.
  void Overstep(Means means, const std::function<void(const Member& short_of_pods)>& look);

  // The member's active pods, and how many more it wants than run.
  PodList PodsOf(const Member& member);
  int Shortfall(const Member& member);

 private:
  std::vector<int> AddedBy(int steps);
  void ScaleTo(int steps);
  const Member* FirstShort();
  const Member& Laggard() const;
  bool TryBatch(int count, Means means);

  Planner& planner_;
  int most_;
  std::vector<Member> members_;
  std::vector<std::size_t> turns_;  // The member that gets each replica, as far as has been asked.
  int steps_ = 0;
  std::vector<int> added_;  // To each member, by those steps.
};

}  // namespace plimsoll
