#include <algorithm>
#include <map>

#include <plimsoll/engine/simulation/clock/state.h>

namespace plimsoll {

void DescribeGroups(ControlPlane& plane, results::SimulationState& state) {
  const Snapshot& snapshot = plane.snapshot();
  for (const NodeGroupId id : snapshot.groups()) {
    const NodeGroup& group = snapshot.group(id);
    results::SimulationState::NodeGroup& row = *state.add_node_groups();
    row.set_node_group(group.name);
    row.set_autoscaler(group.autoscaler);
    row.set_size(group.size);
    row.set_min_size(group.min_size);
    row.set_max_size(group.max_size);
    row.set_booting_count(static_cast<int>(plane.cloud().BootingIn(id).size()));
    row.set_node_count(snapshot.CountMembers(id) + row.booting_count());
    if (const std::optional<Node>& expected = plane.groups().ExpectedOf(id)) {
      const Amounts& allocatable = snapshot.dictionary()[expected->allocatable];
      row.set_cpu_millis(AmountOf(allocatable, kCpu));
      row.set_memory_bytes(AmountOf(allocatable, kMemory));
      row.set_gpus(AmountOf(allocatable, kGpu));
      row.set_hourly_price(plane.cloud().OfferingOf(*expected).price.hourly);
    }
    const std::vector<NodeId> members = snapshot.MembersOf(id);
    row.set_cpu_millis_requested(snapshot.columns().TotalOf(members, kCpu).requested);
    row.set_memory_bytes_requested(snapshot.columns().TotalOf(members, kMemory).requested);
    row.set_gpus_requested(snapshot.columns().TotalOf(members, kGpu).requested);
    for (const NodeId node : members) {
      if (plane.drainer().IsRemoving(node)) {
        row.set_leaving_count(row.leaving_count() + 1);
      } else if (!RunsMovablePods(snapshot, node)) {
        row.set_empty_count(row.empty_count() + 1);
      }
    }
  }
}

void DescribePendingPods(const Snapshot& snapshot, WorkloadIndex& workload_index,
                         const PodMeter& meter, UnrunnablePods& unrunnable,
                         results::SimulationState& state) {
  std::map<CohortId, results::SimulationState::PendingPods*> rows;
  for (const PodId pod : snapshot.pending_pods().ToVector()) {
    if (snapshot.cohort(pod).IsItsNodesOwn() || unrunnable.Contains(pod)) continue;
    auto*& row = rows[snapshot.pod(pod).cohort];
    if (row == nullptr) {
      row = state.add_pending();
      const Shape& shape = snapshot.shape(pod);
      row->set_workload(workload_index[workload_index.Of(snapshot.pod(pod).cohort)].name);
      row->set_cpu_millis(AmountOf(shape.requests, kCpu));
      row->set_memory_bytes(AmountOf(shape.requests, kMemory));
      row->set_gpus(AmountOf(shape.requests, kGpu));
      row->set_priority(shape.priority);
      for (const NodeGroupId group : unrunnable.GroupsFor(pod))
        row->add_node_groups(snapshot.group(group).name);
    }
    row->set_count(row->count() + 1);
    row->set_longest_wait_seconds(
        std::max(row->longest_wait_seconds(), meter.WaitOf(snapshot.pod(pod))));
  }
}

void DescribeWorkloads(const WorkloadIndex& workload_index, HpaLoop& hpas,
                       results::SimulationState& state) {
  for (const WorkloadId id : workload_index.ids()) {
    const WorkloadIndex::Entry& entry = workload_index[id];
    results::SimulationState::Workload& row = *state.add_workloads();
    row.set_workload(entry.name);
    row.set_pending_count(entry.pending);
    row.set_running_count(entry.running);
    row.set_ready_count(entry.ready);
    row.set_load(entry.load);
    row.set_load_cpu_millis(entry.load_cpu);
    row.set_cpu_millis(entry.pod_cpu);
    hpas.Describe(id, row);
  }
}

}  // namespace plimsoll
