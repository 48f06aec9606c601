#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/ownership.h>

namespace plimsoll {

Ownership::Ownership(const Snapshot& snapshot) : snapshot_(snapshot) {
  for (const Kind kind : kWorkloadKinds) {
    for (const Object* workload : snapshot.objects().OfKind(kind)) Register(*workload);
  }
}

void Ownership::Register(const Object& workload) {
  const Controller& owner = workload.Get<Workload>().owner;
  if (owner.kind)
    children_[{*owner.kind, workload.key.namespace_name, owner.name}].insert(workload.key);
}

std::vector<const Object*> Ownership::ChildrenOf(const ObjectKey& owner) const {
  std::vector<const Object*> children;
  const auto found = children_.find(owner);
  if (found == children_.end()) return children;
  for (const ObjectKey& key : found->second) {
    if (const Object* child = snapshot_.objects().Find(key)) children.push_back(child);
  }
  return children;
}

void Ownership::ForEachPodOf(const ObjectKey& controller, auto visit) {
  const Dictionary& dictionary = snapshot_.dictionary();
  for (; cohorts_seen_ < dictionary.cohort_count(); ++cohorts_seen_) {
    const Cohort& cohort = dictionary[CohortId(cohorts_seen_)];
    if (const auto& kind = cohort.controller.kind) {
      cohorts_[{*kind, cohort.namespace_name, cohort.controller.name}].emplace_back(cohorts_seen_);
    }
  }
  for (const CohortId cohort : cohorts_[controller])
    std::ranges::for_each(snapshot_.census().MembersOf(cohort), std::ref(visit));
}

PodList Ownership::PodsOf(const ObjectKey& controller, bool terminating) {
  PodList pods;
  ForEachPodOf(controller, [&](PodId id) {
    const Pod& pod = snapshot_.pod(id);
    if (terminating ? pod.node && pod.IsTerminating() : pod.IsActive()) pods.push_back(id);
  });
  if (!std::ranges::is_sorted(pods)) std::ranges::sort(pods);
  return pods;
}

int Ownership::CountActive(const ObjectKey& controller) {
  int count = 0;
  ForEachPodOf(controller, [&](PodId pod) { count += snapshot_.pod(pod).IsActive() ? 1 : 0; });
  return count;
}

int Ownership::CountAvailable(const ObjectKey& controller) {
  int count = 0;
  ForEachPodOf(controller, [&](PodId pod) { count += IsAvailable(snapshot_, pod) ? 1 : 0; });
  return count;
}

}  // namespace plimsoll
