#include <queue>

#include <plimsoll/engine/planning/growth.h>

namespace plimsoll {
namespace {

double ShareAdded(const Growth::Member& member, int added) {
  return static_cast<double>(added) / member.weight();
}

}  // namespace

Growth::Growth(Planner& planner, const std::vector<ObjectKey>& workloads, int most)
    : planner_(planner), most_(most), added_(workloads.size()) {
  for (const ObjectKey& key : workloads) {
    members_.push_back({key, planner.snapshot().objects().FindModel<Workload>(key)->replicas});
  }
}

// Each replica goes to the member that has grown least.
std::vector<int> Growth::AddedBy(int steps) {
  std::vector<int> added(members_.size());
  for (int step = 0; step < steps && step < std::ssize(turns_); ++step) ++added[turns_[step]];

  using Claim = std::pair<double, std::size_t>;
  std::priority_queue<Claim, std::vector<Claim>, std::greater<>> claims;
  for (std::size_t i = 0; i < members_.size(); ++i) {
    claims.emplace(ShareAdded(members_[i], added[i]), i);
  }
  while (std::ssize(turns_) < steps) {
    const std::size_t next = claims.top().second;
    claims.pop();
    turns_.push_back(next);
    claims.emplace(ShareAdded(members_[next], ++added[next]), next);
  }
  return added;
}

void Growth::ScaleTo(int steps) {
  Snapshot& snapshot = planner_.snapshot();
  const std::vector<int> added = AddedBy(steps);
  for (std::size_t i = 0; i < members_.size(); ++i) {
    if (added[i] == added_[i]) continue;
    snapshot.SetReplicas(members_[i].key, members_[i].base + added[i]);
    planner_.controllers().control().Touch(members_[i].key);
  }
}

PodList Growth::PodsOf(const Member& member) {
  Ownership& ownership = planner_.controllers().control().ownership();
  PodList pods = ownership.ActivePodsOf(member.key);
  for (const Object* child : ownership.ChildrenOf(member.key)) {
    std::ranges::copy(ownership.ActivePodsOf(child->key), std::back_inserter(pods));
  }
  return pods;
}

int Growth::Shortfall(const Member& member) {
  const Snapshot& snapshot = planner_.snapshot();
  const auto running = std::ranges::count_if(
      PodsOf(member), [&](PodId pod) { return snapshot.pod(pod).state != Pod::State::kPending; });
  const int wanted = snapshot.objects().FindModel<Workload>(member.key)->replicas;
  return std::max(0, wanted - static_cast<int>(running));
}

const Growth::Member* Growth::FirstShort() {
  const auto found =
      std::ranges::find_if(members_, [&](const Member& each) { return Shortfall(each) > 0; });
  return found != members_.end() ? &*found : nullptr;
}

bool Growth::TryBatch(int count, Means means) {
  Planner::Trial trial(planner_);
  const std::size_t evictions_before = planner_.ledger().evictions.size();
  ScaleTo(steps_ + count);
  means == Means::kScaleUp ? planner_.Settle() : planner_.SettlePods();
  const bool has_preempted = planner_.ledger().evictions.size() > evictions_before;
  if ((means == Means::kFreeRoom && has_preempted) || FirstShort() != nullptr) return false;
  trial.Commit();
  steps_ += count;
  added_ = AddedBy(steps_);
  return true;
}

bool Growth::Exhaust(Means means) {
  // Where a loop of the autoscaler adds only a few nodes, a batch takes as long as its square.
  const int largest = means == Means::kScaleUp ? 2048 : most_;
  bool has_overshot = false;
  for (int batch = 1; steps_ < most_;) {
    batch = std::min({batch, largest, most_ - steps_});
    const bool fits = TryBatch(batch, means);
    if (!fits && batch == 1) return true;
    has_overshot = !fits || (has_overshot && batch > 1);
    batch = has_overshot ? std::max(1, batch / 2) : batch * 2;
  }
  return false;
}

const Growth::Member& Growth::Laggard() const {
  return *std::ranges::min_element(members_, {}, [&](const Member& each) {
    return ShareAdded(each, added_[&each - members_.data()]);
  });
}

double Growth::Multiple() const {
  const Member& laggard = Laggard();
  return 1 + ShareAdded(laggard, added_[&laggard - members_.data()]);
}

std::vector<int> Growth::AddedInProportion() const {
  const Member& laggard = Laggard();
  const std::int64_t its_added = added_[&laggard - members_.data()];
  std::vector<int> added;
  added.reserve(members_.size());
  for (const Member& member : members_) {
    added.push_back(static_cast<int>(((its_added * member.weight()) + laggard.weight() - 1) /
                                     laggard.weight()));
  }
  return added;
}

void Growth::Overstep(Means means, const std::function<void(const Member&)>& look) {
  const Planner::Trial trial(planner_);
  ScaleTo(steps_ + 1);
  switch (means) {
    case Means::kFreeRoom:
      planner_.RunControllers();  // The scheduler would preempt for it.
      break;
    case Means::kPreempting:
      planner_.SettlePods();
      break;
    case Means::kScaleUp:
      planner_.Settle();
      break;
  }
  const Member* short_of_pods = FirstShort();
  look(short_of_pods != nullptr ? *short_of_pods : Laggard());
}

}  // namespace plimsoll
