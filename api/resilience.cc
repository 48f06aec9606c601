#include <map>
#include <span>
#include <tuple>

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <plimsoll/api/internal/holdup.h>
#include <plimsoll/api/internal/parallel.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/planning/failures.h>

namespace plimsoll {
namespace {

using FailureRow = results::Resilience::Failure;
using ReplicaCounts = std::map<std::string, int>;

// Of each workload that serves. A Job has no replica to be left without.
ReplicaCounts RunningReplicas(const Snapshot& snapshot) {
  ReplicaCounts running;
  for (const CohortId id : snapshot.dictionary().cohorts()) {
    const Cohort& cohort = snapshot.dictionary()[id];
    const auto count = std::ranges::count_if(snapshot.census().MembersOf(id), [&](PodId pod) {
      return static_cast<bool>(snapshot.pod(pod).node);
    });
    if (count == 0 || cohort.controller.kind == Kind::kJob) continue;
    running[WorkloadNameOf(snapshot.cluster(), cohort)] += static_cast<int>(count);
  }
  return running;
}

void ReportStranded(Study& study, const Damage& damage, FailureRow& row) {
  const Snapshot& snapshot = study.snapshot();
  const auto is_whole = [](const auto& entry) { return entry.second.missing == 0; };
  if (std::ranges::all_of(damage.workloads, is_whole)) return;
  std::map<std::string, PodId> newest_pending;
  for (const PodId pod : snapshot.pending_pods()) {
    newest_pending[WorkloadNameOf(snapshot.cluster(), snapshot.cohort(pod))] = pod;
  }
  for (const auto& [name, workload] : damage.workloads) {
    if (workload.missing == 0) continue;
    const Holdup holdup = HoldupOf(study, name, newest_pending[name], /*may_grow=*/true);
    results::Resilience::Stranded& stranded = *row.add_stranded();
    stranded.set_workload(name);
    stranded.set_pod_count(workload.missing);
    stranded.set_cause(std::string(holdup.cause));
    stranded.set_reason(holdup.text);
    row.set_stranded_count(row.stranded_count() + workload.missing);
  }
}

void ReportOutages(const Damage& damage, const ReplicaCounts& running, FailureRow& row) {
  for (const auto& [name, workload] : damage.workloads) {
    const auto before = running.find(name);
    if (before == running.end()) continue;
    const bool stays_down = workload.missing >= before->second;
    if (!stays_down && (workload.displaced < before->second || workload.guarded)) continue;
    results::Resilience::Outage& outage = *row.add_outages();
    outage.set_workload(name);
    outage.set_recovers(!stays_down);
  }
}

FailureRow TryFailure(Study& study, const FailureDomain& domain, Mishap mishap,
                      const ReplicaCounts& running) {
  const Planner::Trial trial(study.planner());
  const Damage damage = Strike(study.planner(), domain, mishap);
  const Cluster& cluster = study.snapshot().cluster();
  for (const std::string& sentence : study.planner().ledger().cycle) {
    study.snapshot().notes().Warn(sentence);
  }

  FailureRow row;
  row.set_domain(domain.name);
  row.set_node_count(static_cast<int>(domain.targets.nodes.size()));
  row.set_displaced_count(damage.displaced);
  row.set_waiting_count(damage.waiting);
  row.set_preempted_count(damage.preempted);
  row.set_nodes_added(damage.nodes_added);
  for (const PodId pod : damage.lost) row.add_lost(cluster.NameOf(pod));
  for (const Ledger::Blockage& blockage : damage.blockages) {
    results::Resilience::Blocked& blocked = *row.add_blocked();
    blocked.set_node(cluster.NameOf(blockage.node));
    blocked.set_pod(cluster.NameOf(blockage.pod));
    blocked.set_reason(blockage.reason);
    blocked.set_workload(WorkloadNameOf(cluster, study.snapshot().cohort(blockage.pod)));
  }
  ReportOutages(damage, running, row);
  ReportStranded(study, damage, row);
  return row;
}

// Failures that are tried one after another, on one copy of the cluster.
struct FailureBatch {
  std::span<const FailureDomain> domains;
  std::vector<FailureRow> rows;
  Notes notes;
};

// A copy costs as much as the cluster is large, so each serves a fixed share of its nodes. The
// threads have no say in the batches, and so none in the names and ids that a copy hands out.
std::vector<FailureBatch> InBatches(std::span<const FailureDomain> domains, int node_count) {
  constexpr int kMostBatches = 16;
  constexpr int kLeastNodes = 128;
  const std::size_t enough = std::max(kLeastNodes, node_count / kMostBatches);
  std::vector<FailureBatch> batches;
  while (!domains.empty()) {
    std::size_t count = 0;
    for (std::size_t nodes = 0; count < domains.size() && nodes < enough; ++count) {
      nodes += domains[count].targets.nodes.size();
    }
    batches.push_back({domains.first(count)});
    domains = domains.subspan(count);
  }
  return batches;
}

void TryInParallel(const Study& settled, std::vector<FailureBatch>& batches, Mishap mishap,
                   const ReplicaCounts& running, int threads) {
  const auto run = [&](std::size_t index) {
    FailureBatch& batch = batches[index];
    Study study = settled.Fork();
    study.planner().SettlePods();  // New controllers look at every workload once.
    for (const FailureDomain& domain : batch.domains) {
      batch.rows.push_back(TryFailure(study, domain, mishap, running));
    }
    batch.notes = study.snapshot().notes();
  };
  ForEachInParallel(batches.size(), threads, run);
}

auto SeverityOf(const FailureRow& row) {
  return std::tuple(row.stranded_count(), row.blocked_size(), row.outages_size() + row.lost_size(),
                    row.waiting_count(), row.displaced_count());
}

const char* NameOfMishap(Mishap mishap) {
  return mishap == Mishap::kFail ? "fail" : mishap == Mishap::kReclaim ? "reclaim" : "drain";
}

}  // namespace

Answer<results::Resilience> Resilience(Cluster cluster, const Request& request,
                                       const ResilienceQuestion& question) {
  const std::vector<LoadedChange> changes = LoadChanges(request);
  Study study(std::move(cluster), request, changes);
  Snapshot& snapshot = study.snapshot();
  study.planner().FinishWhatIsUnderWay();
  study.MakeChanges();
  study.planner().Settle();
  study.autoscaler().StoreMemory();
  if (snapshot.nodes().empty()) throw InputError("the cluster has no node to lose");

  const bool is_reclaimed = question.by == "node" || question.by == "spot";
  const Mishap mishap = question.as.value_or(is_reclaimed ? Mishap::kReclaim : Mishap::kFail);
  const std::vector<FailureDomain> domains = FailureDomains(snapshot, question.by);
  if (!domains.empty() && !domains.front().sold_out.empty() && mishap == Mishap::kReclaim) {
    snapshot.notes().Assume("New spot nodes can be had at once. With --as fail, none can.");
  }
  std::vector<FailureBatch> batches = InBatches(domains, snapshot.nodes().Count());
  TryInParallel(study, batches, mishap, RunningReplicas(snapshot), request.reading.threads);

  results::Resilience result;
  result.set_by(question.by);
  result.set_as(NameOfMishap(mishap));
  result.set_pending_anyway_count(snapshot.pending_pods().Count());
  std::vector<FailureRow> rows;
  for (FailureBatch& batch : batches) {
    std::ranges::move(batch.rows, std::back_inserter(rows));
    snapshot.notes().AddFrom(batch.notes);
  }
  std::ranges::stable_sort(rows, std::greater(), SeverityOf);
  for (FailureRow& row : rows) *result.add_failures() = std::move(row);
  return study.Finish(std::move(result));
}

}  // namespace plimsoll
