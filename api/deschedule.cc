#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <plimsoll/api/api.h>
#include <plimsoll/api/internal/study.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/deschedule/descheduler.h>

namespace plimsoll {
namespace {

using Descheduled = DescheduleReport::Eviction;

// Carries out a cycle's evictions, lets the cluster settle, and tells what became of each pod.
class Aftermath {
 public:
  Aftermath(Study& study, const std::vector<Descheduled>& evictions)
      : study_(study),
        snapshot_(study.snapshot()),
        evictions_(evictions),
        first_new_pod_(snapshot_.cluster().pods.size()),
        first_new_node_(snapshot_.cluster().nodes.size()),
        replacements_(evictions.size()) {}

  void Tell(Descheduler& descheduler, results::Deschedule& result) {
    std::map<Role, std::vector<std::size_t>> vacancies;
    Planner& planner = study_.planner();
    for (std::size_t i = 0; i < evictions_.size(); ++i) {
      const PodId pod = evictions_[i].pod;
      if (snapshot_.pod(pod).IsActive()) vacancies[RoleOf(pod, evictions_[i].node)].push_back(i);
      was_lost_.push_back(snapshot_.pod(pod).IsActive() && !snapshot_.cohort(pod).controller);
      planner.controllers().DeletePod(pod);
    }
    planner.FinishWhatIsUnderWay();
    planner.Settle();
    for (auto& [role, newcomers] : Newcomers()) Pair(vacancies[role], std::move(newcomers));

    for (const Descheduled& again : descheduler.RunOnce(study_.now()).evictions) {
      if (again.is_to_move) evicted_again_.Insert(again.pod);
    }
    for (std::size_t i = 0; i < evictions_.size(); ++i) *result.add_evictions() = RowOf(i);
  }

 private:
  // Pods with the same role stand in for each other: it is their workload, and the name or the node
  // where their controller gives each its own.
  using Role = std::tuple<std::string, std::string, NodeId>;

  const std::string& WorkloadName(PodId pod) {
    const auto [entry, added] = workloads_.try_emplace(snapshot_.pod(pod).cohort);
    if (added) entry->second = WorkloadNameOf(snapshot_.cluster(), snapshot_.cohort(pod));
    return entry->second;
  }

  Role RoleOf(PodId pod, NodeId node) {
    const Cohort& cohort = snapshot_.cohort(pod);
    return {WorkloadName(pod),
            cohort.controller.kind == Kind::kStatefulSet ? snapshot_.pod(pod).Name() : "",
            cohort.IsItsNodesOwn() ? node : NodeId()};
  }

  std::map<Role, PodList> Newcomers() {
    std::map<Role, PodList> newcomers;
    for (const PodId id : snapshot_.cluster().pods.ids()) {
      const Pod& pod = snapshot_.pod(id);
      if (id < first_new_pod_ || !pod.IsActive()) continue;
      newcomers[RoleOf(id, pod.node ? pod.node : snapshot_.FindNode(pod.pinned_node))].push_back(
          id);
    }
    return newcomers;
  }

  // A node that loses one of them and gains another is as it was, so those two are paired first.
  void Pair(const std::vector<std::size_t>& vacancies, PodList newcomers) {
    std::multimap<NodeId, std::size_t> by_node;
    for (const std::size_t i : vacancies) by_node.emplace(evictions_[i].node, i);
    std::erase_if(newcomers, [&](PodId pod) {
      const NodeId node = snapshot_.pod(pod).node;
      const auto same = by_node.lower_bound(node);
      if (same == by_node.end() || same->first != node) return false;
      replacements_[same->second] = pod;
      by_node.erase(same);
      return true;
    });
    auto next = newcomers.begin();
    for (const std::size_t i : vacancies) {
      if (!replacements_[i] && next != newcomers.end()) replacements_[i] = *next++;
    }
  }

  results::Deschedule::Eviction RowOf(std::size_t i) {
    const Descheduled& eviction = evictions_[i];
    const Cluster& cluster = snapshot_.cluster();
    results::Deschedule::Eviction row;
    row.set_pod(cluster.NameOf(eviction.pod));
    row.set_node(cluster.NameOf(eviction.node));
    row.set_plugin(std::string(eviction.plugin));
    row.set_profile(std::string(eviction.profile));
    row.set_reason(eviction.reason);
    row.set_workload(WorkloadName(eviction.pod));

    const PodId replacement = replacements_[i];
    const NodeId node = replacement ? snapshot_.pod(replacement).node : NodeId();
    if (!node) {
      row.set_outcome(replacement ? "Pending" : was_lost_[i] ? "Lost" : "NotReplaced");
      return row;
    }
    row.set_lands_on(cluster.NameOf(node));
    row.set_outcome(node < first_new_node_ ? "ExistingNode" : "NewNode");
    if (eviction.is_to_move && node == eviction.node) {
      row.set_futility("SameNode");
    } else if (eviction.is_to_move && evicted_again_.Contains(replacement)) {
      row.set_futility("EvictedAgain");
    }
    return row;
  }

  Study& study_;
  Snapshot& snapshot_;
  const std::vector<Descheduled>& evictions_;
  PodId first_new_pod_;
  NodeId first_new_node_;
  // These two are in the order of `evictions_`.
  PodList replacements_;
  std::vector<bool> was_lost_;
  IdSet<PodId> evicted_again_;
  std::map<CohortId, std::string> workloads_;
};

void TellAllButEvictions(const Snapshot& snapshot, const DescheduleReport& report,
                         results::Deschedule& result) {
  const Cluster& cluster = snapshot.cluster();
  for (const Descheduled& blocked : report.blocked) {
    results::Deschedule::Blocked& row = *result.add_blocked();
    row.set_pod(cluster.NameOf(blocked.pod));
    row.set_node(cluster.NameOf(blocked.node));
    row.set_plugin(std::string(blocked.plugin));
    row.set_reason(blocked.reason);
    row.set_workload(WorkloadNameOf(cluster, snapshot.cohort(blocked.pod)));
  }
  for (const DescheduleReport::Conflicts& conflicts : report.conflicts) {
    results::Deschedule::Conflicts& row = *result.add_conflicts();
    row.set_profile(std::string(conflicts.profile));
    row.set_eviction_count(conflicts.eviction_count);
    for (const PodId pod : conflicts.fewest) row.add_fewest(cluster.NameOf(pod));
    row.set_exact(conflicts.exact);
  }
  result.mutable_remarks()->Assign(report.remarks.begin(), report.remarks.end());
}

}  // namespace

Answer<results::Deschedule> Deschedule(Cluster cluster, const Request& request) {
  const std::vector<LoadedChange> changes = LoadChanges(request);
  Study study(std::move(cluster), request, changes);
  // The planner comes first, since it infers the PriorityClasses that a policy may name.
  Planner& planner = study.planner();
  if (study.MakeChanges()) planner.SettlePods();
  Descheduler descheduler(study.snapshot(), request.plugins.deschedule);
  if (!descheduler.IsConfigured()) {
    throw InputError(
        "the input has no DeschedulerPolicy: give its file, or its ConfigMap, with -f");
  }
  const DescheduleReport report = descheduler.RunOnce(study.now(), Descheduler::Conflicts::kReport);
  results::Deschedule result;
  TellAllButEvictions(study.snapshot(), report, result);
  if (!report.evictions.empty()) Aftermath(study, report.evictions).Tell(descheduler, result);
  return study.Finish(std::move(result));
}

}  // namespace plimsoll
