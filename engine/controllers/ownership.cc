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

PodList Ownership::PodsOf(const ObjectKey& controller, bool terminating) {
  const Dictionary& dictionary = snapshot_.dictionary();
  for (; cohorts_seen_ < dictionary.cohort_count(); ++cohorts_seen_) {
    const Cohort& cohort = dictionary[CohortId(cohorts_seen_)];
    if (const auto& kind = cohort.controller.kind) {
      cohorts_[{*kind, cohort.namespace_name, cohort.controller.name}].emplace_back(cohorts_seen_);
    }
  }
  PodList pods;
  for (const CohortId cohort : cohorts_[controller]) {
    for (const PodId pod : snapshot_.census().MembersOf(cohort)) {
      const Pod& member = snapshot_.pod(pod);
      if (terminating ? member.node && member.IsTerminating() : member.IsActive())
        pods.push_back(pod);
    }
  }
  std::ranges::sort(pods);
  return pods;
}

}  // namespace plimsoll
