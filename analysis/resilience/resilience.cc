#include <algorithm>
#include <map>
#include <span>
#include <tuple>

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <plimsoll/analysis/commands.h>
#include <plimsoll/analysis/missing_pods.h>
#include <plimsoll/analysis/resilience/failures.h>
#include <plimsoll/base/parallel.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/simulation/settle/settle.h>
#include <plimsoll/proto/resilience.pb.h>

namespace plimsoll {
namespace {

using FailureRow = results::Resilience::Failure;
using ReplicaCounts = std::map<std::string, int>;

// Counts each workload's bound pods. Jobs are skipped, because a Job cannot have an outage.
ReplicaCounts RunningReplicas(const Snapshot& snapshot) {
  ReplicaCounts running;
  for (const CohortId id : snapshot.dictionary().cohorts()) {
    const Cohort& cohort = snapshot.dictionary()[id];
    const auto count = std::ranges::count_if(snapshot.census().MembersOf(id), [&](PodId pod) {
      return snapshot.pod(pod).node && !snapshot.pod(pod).IsTerminating();
    });
    if (count == 0 || cohort.controller.kind == Kind::kJob) continue;
    running[WorkloadNameOf(snapshot.cluster(), cohort)] += static_cast<int>(count);
  }
  return running;
}

void ReportStranded(AnalysisContext& context, const FailureImpact& impact, FailureRow& row) {
  const Snapshot& snapshot = context.snapshot();
  const auto is_whole = [](const auto& entry) { return entry.second.missing == 0; };
  if (std::ranges::all_of(impact.workloads, is_whole)) return;
  std::map<std::string, PodId> newest_pending;
  for (const PodId pod : snapshot.pending_pods()) {
    newest_pending[WorkloadNameOf(snapshot.cluster(), snapshot.cohort(pod))] = pod;
  }
  for (const auto& [name, workload] : impact.workloads) {
    if (workload.missing == 0) continue;
    const MissingPodsReason why =
        workload.stays_on_failed_node
            ? MissingPodsReason{"Controller",
                                workload.evictions_stopped
                                    ? "Kubernetes evicts no pod while so many nodes are down"
                                    : "it tolerates an unreachable node without a time limit, so "
                                      "nothing replaces it"}
            : WhyPodsAreMissing(context, name, newest_pending[name], /*may_grow=*/true);
    results::Resilience::Stranded& stranded = *row.add_stranded();
    stranded.set_workload(name);
    stranded.set_pod_count(workload.missing);
    stranded.set_cause(std::string(why.cause));
    stranded.set_reason(why.text);
    row.set_stranded_count(row.stranded_count() + workload.missing);
  }
}

void ReportOutages(const FailureImpact& impact, const ReplicaCounts& running, FailureRow& row) {
  for (const auto& [name, workload] : impact.workloads) {
    const auto before = running.find(name);
    if (before == running.end()) continue;
    const bool stays_down = workload.missing >= before->second;
    if (!stays_down && (workload.displaced < before->second || workload.paced_by_budget)) continue;
    results::Resilience::Outage& outage = *row.add_outages();
    outage.set_workload(name);
    outage.set_recovers(!stays_down);
  }
}

FailureRow TryFailure(AnalysisContext& context, const FailureDomain& domain, Mishap mishap,
                      const ReplicaCounts& running) {
  const Snapshot::FullTrial trial(context.snapshot());
  const FailureImpact impact = SimulateFailure(context.plane(), domain, mishap);
  const Cluster& cluster = context.snapshot().cluster();
  for (const std::string& sentence : context.plane().record().cycle) {
    context.snapshot().notes().Warn(sentence);
  }

  FailureRow row;
  row.set_domain(domain.name);
  row.set_node_count(static_cast<int>(domain.targets.nodes.size()));
  row.set_displaced_count(impact.displaced);
  row.set_waiting_count(impact.waiting);
  row.set_preempted_count(impact.preempted);
  row.set_nodes_added(impact.nodes_added);
  for (const PodId pod : impact.lost) row.add_lost(cluster.NameOf(pod));
  for (const EventRecord::BlockedEviction& eviction : impact.blocked_evictions) {
    results::Resilience::Blocked& blocked = *row.add_blocked();
    blocked.set_node(cluster.NameOf(eviction.node));
    blocked.set_pod(cluster.NameOf(eviction.pod));
    blocked.set_reason(eviction.reason);
    blocked.set_workload(WorkloadNameOf(cluster, context.snapshot().cohort(eviction.pod)));
  }
  ReportOutages(impact, running, row);
  ReportStranded(context, impact, row);
  return row;
}

// Failures that are tried one after another, on one copy of the cluster.
struct FailureBatch {
  std::span<const FailureDomain> domains;
  std::vector<FailureRow> rows;
  Notes notes;
};

// Copying the cluster takes time proportional to its size, so each copy serves a fixed share of the
// nodes. The batches do not depend on the thread count, so neither do generated names and ids.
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

void TryInParallel(const AnalysisContext& settled, std::vector<FailureBatch>& batches,
                   Mishap mishap, const ReplicaCounts& running, int threads) {
  const auto run = [&](std::size_t index) {
    FailureBatch& batch = batches[index];
    AnalysisContext context = settled.Fork();
    context.plane().SettlePods();  // New controllers look at every workload once.
    for (const FailureDomain& domain : batch.domains) {
      batch.rows.push_back(TryFailure(context, domain, mishap, running));
    }
    batch.notes = context.snapshot().notes();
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

results::Resilience Resilience(AnalysisContext& context, const ResilienceQuestion& question,
                               int threads) {
  Snapshot& snapshot = context.snapshot();
  FinishWhatIsUnderWay(context.plane());
  context.MakeChanges();
  Settle(context.plane());
  context.plane().StoreMemory();
  if (snapshot.nodes().empty()) throw InputError("the cluster has no node to lose");

  const bool is_reclaimed = question.by == "node" || question.by == "spot";
  const Mishap mishap = question.as.value_or(is_reclaimed ? Mishap::kReclaim : Mishap::kFail);
  const std::vector<FailureDomain> domains = FailureDomains(snapshot, question.by);
  if (!domains.empty() && !domains.front().out_of_stock.empty() && mishap == Mishap::kReclaim) {
    snapshot.notes().Assume(
        "The cloud replaces reclaimed spot nodes at once. To assume that spot capacity is sold "
        "out, use --as fail.");
  }
  std::vector<FailureBatch> batches = InBatches(domains, snapshot.nodes().Count());
  TryInParallel(context, batches, mishap, RunningReplicas(snapshot), threads);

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
  return result;
}

}  // namespace plimsoll
