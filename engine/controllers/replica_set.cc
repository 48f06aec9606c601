#include <bit>
#include <tuple>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/replica_set.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

// Ages are compared by their power of two, so that pods of about one age go in no fixed order.
int AgeRank(Time time, Time now) {
  if (time == kNoTime || time >= now) return 0;
  const auto age = std::min<Duration>(now - time, std::chrono::years(200));
  return static_cast<int>(
      std::bit_width(static_cast<std::uint64_t>(std::chrono::nanoseconds(age).count())));
}

int DeletionCostOf(const Dictionary& dictionary, const Cohort& cohort) {
  constexpr Symbol kKey = symbols::Of("controller.kubernetes.io/pod-deletion-cost");
  const Symbol cost = dictionary[cohort.annotations].Get(kKey);
  return cost ? ParseInteger<int>(dictionary[cost]).value_or(0) : 0;
}

}  // namespace

void SortForScaleIn(const Snapshot& snapshot, PodList& pods, const PodList& related, Time now) {
  absl::flat_hash_map<NodeId, int> neighbours(related.size());
  for (const PodId pod : related) ++neighbours[snapshot.pod(pod).node];

  // The real order falls back on the uid as soon as two times differ within one rank, which is not
  // a total order; here the uid comes last.
  const auto rank = [&](PodId id) {
    const Pod& pod = snapshot.pod(id);
    const PodStatus status = snapshot.status(id);
    const Time ready_since = status.ready_since != kNoTime ? status.ready_since : pod.started;
    return std::tuple(pod.state != Pod::State::kPending, status.phase, status.ready,
                      DeletionCostOf(snapshot.dictionary(), snapshot.cohort(id)),
                      -neighbours[pod.node], status.ready ? AgeRank(ready_since, now) : 0,
                      -status.restarts, AgeRank(pod.created, now), pod.uid, ~id.index());
  };
  std::vector<std::pair<decltype(rank(PodId())), PodId>> ranked;
  ranked.reserve(pods.size());
  for (const PodId pod : pods) ranked.emplace_back(rank(pod), pod);
  std::ranges::sort(ranked);
  for (std::size_t i = 0; i < pods.size(); ++i) pods[i] = ranked[i].second;
}

void SyncReplicaSet(PodControl& control, const Object& replica_set) {
  Ownership& ownership = control.ownership();
  const int missing =
      replica_set.Get<Workload>().replicas - ownership.HeadcountOf(replica_set.key).active;
  if (missing > 0) {
    control.Create(replica_set, missing);
    return;
  }
  control.Satisfy(replica_set);
  if (missing == 0) return;

  const Object* deployment = OwnerOf(control.snapshot().cluster(), replica_set);
  PodList related;
  for (const Object* each :
       deployment != nullptr ? ownership.ChildrenOf(deployment->key) : std::vector{&replica_set}) {
    std::ranges::copy(ownership.ActivePodsOf(each->key), std::back_inserter(related));
  }
  PodList pods = ownership.ActivePodsOf(replica_set.key);
  SortForScaleIn(control.snapshot(), pods, related, control.now());
  for (const PodId pod : std::span(pods).first(-missing)) control.Delete(pod);
}

}  // namespace plimsoll
