"""What the commands return. scripts/generate_results.py writes this from proto/."""

from __future__ import annotations

from typing import Any

from plimsoll._records import Record as Record
from plimsoll._records import Result as Result
from plimsoll._records import Table as Table


class Admit(Result):
    _main_table = "objects"

    class Pod(Record):
        # As the API server would store it, less the fields that Plimsoll does not keep.
        api_version: str
        kind: str
        metadata: dict[str, Any]
        spec: dict[str, Any]

    class Object(Record):
        # "Kind/[namespace/]name".
        object: str
        # A workload is allowed only if all its new pods are too.
        allowed: bool
        plugin: str
        reason: str
        # Of a pod that is allowed.
        pod: Admit.Pod
        # Of a pod that was not given itself: the given workload that makes it.
        workload: str
        # Of a workload: how many of its pods are refused; 0 if it is refused itself.
        refused_pod_count: int

    warnings: list[str]
    assumed: list[str]
    # In the order given, each workload followed by its admitted pods.
    objects: Table[Admit.Object]


class Capacity(Result):
    # Each count of replicas that fit is of those beyond today's, and includes the count before it.
    _main_table = "workloads"

    class Workload(Record):
        workload: str
        replicas: int
        fit_now: int
        fit_by_preempting: int
        fit_after_scale_up: int
        # 0 if it has no HorizontalPodAutoscaler.
        hpa_max_replicas: int

    class Stage(Record):
        # How far one way of making room goes.
        # The largest multiple of today's replicas, rounded up as by --scale.
        multiple: float
        # The workload whose next replica does not run, and why.
        workload: str
        # Resources, Volume, Spread, Affinity, HostPort, NoNode, Admission, Controller, or Search if
        # the count reached --up-to.
        cause: str
        limited_by: str
        # Of other pods, how many it has preempted that do not run again.
        displaced_count: int

    class Cost(Record):
        # Where the cluster would settle with no further replica, and with all that fit.
        hourly_before: float
        hourly_after: float
        # The difference, for each replica beyond those that fit now.
        hourly_per_replica: float
        estimated: bool

    warnings: list[str]
    assumed: list[str]
    fit_now: int
    fit_by_preempting: int
    fit_after_scale_up: int
    # What runs out in the end.
    limited_by: str
    now: Capacity.Stage
    by_preempting: Capacity.Stage
    after_scale_up: Capacity.Stage
    workloads: Table[Capacity.Workload]
    node_groups: Table[Resize]
    cost: Capacity.Cost
    # Of today's replicas, those that do not run even after a scale-up.
    pending_count: int


class Deschedule(Result):
    _main_table = "evictions"

    class Eviction(Record):
        pod: str
        node: str
        plugin: str
        reason: str
        # The node of the pod that replaces it; empty if that has none.
        lands_on: str
        # ExistingNode, NewNode, Pending, Lost (it has no controller) or NotReplaced (it had
        # finished, or its controller makes no other).
        outcome: str
        # SameNode or EvictedAgain, if the eviction achieves nothing.
        futility: str
        profile: str
        workload: str

    class Blocked(Record):
        # An eviction that the API server refuses.
        pod: str
        node: str
        plugin: str
        reason: str
        workload: str

    class Conflicts(Record):
        # The pairs of pods that one profile's RemovePodsViolatingInterPodAntiAffinity parts.
        profile: str
        eviction_count: int
        # The fewest evictions that would part the same pairs, lowest priority first.
        fewest: list[str]
        # If not, `fewest` comes from a heuristic, and fewer still may do.
        exact: bool

    warnings: list[str]
    assumed: list[str]
    # In the order in which they happen.
    evictions: Table[Deschedule.Eviction]
    blocked: Table[Deschedule.Blocked]
    conflicts: Table[Deschedule.Conflicts]
    # Sentences: which limit stopped an eviction, and why a plugin had nothing to do.
    remarks: list[str]


class ExplainNodes(Result):
    _main_table = "nodes"

    class BlockingPod(Record):
        pod: str
        reason: str

    class Blocker(Record):
        # Empty where the node itself is in the way.
        pod: str
        # The autoscaler's name for it.
        reason: str
        # A command or a flag that lifted it in the simulation; empty if none did.
        fix: str
        workload: str
        # The same as `reason`, in words and with the figures.
        why: str

    class Node(Record):
        node: str
        utilization: float
        removable: bool
        # These two are the autoscaler's first finding.
        reason: str
        blocking_pod: ExplainNodes.BlockingPod
        # All that stands in the way.
        blockers: Table[ExplainNodes.Blocker]
        hourly_cost: float
        # Empty if it is in none.
        node_group: str

    class Saving(Record):
        # Nodes that can all go, each one's pods finding room beside the others'.
        nodes: list[str]
        hourly_cost: float

    class Proposal(Record):
        # Fixes that were tried together, and how many more nodes could go then.
        # "annotate 2 workloads".
        action: str
        fixes: list[str]
        nodes_freed: int
        hourly_saving: float

    warnings: list[str]
    assumed: list[str]
    # Each judged alone.
    nodes: Table[ExplainNodes.Node]
    # Without any fix.
    together: ExplainNodes.Saving
    # The one that saves most comes first.
    proposals: Table[ExplainNodes.Proposal]
    cost_estimated: bool


class Optimize(Result):
    _main_table = "node_groups"

    class NodeGroup(Record):
        node_group: str
        instance_type: str
        size: int
        # "on-demand" or "spot".
        capacity_type: str
        zones: list[str]
        # The labels and taints that it takes over from a dedicated pool.
        labels: list[str]
        taints: list[str]
        hourly_cost: float
        # The shares of its nodes' allocatable that are requested.
        cpu_utilization: float
        memory_utilization: float
        # Its size once the scheduler has placed the pods its own way, and the autoscaler has
        # settled.
        settled_size: int

    class Cost(Record):
        hourly_before: float
        hourly_after: float
        # No choice of the allowed types runs the same pods for less.
        hourly_lower_bound: float
        # How far `hourly_after` is above the bound, as a share of the bound.
        gap: float
        # At the groups' settled sizes.
        hourly_settled: float
        estimated: bool
        before_estimated: bool

    class Omission(Record):
        # Pods of one workload that the answer does not provide for.
        # "Pod/namespace/name" for a pod that has none.
        workload: str
        pod_count: int
        why: str

    warnings: list[str]
    assumed: list[str]
    node_groups: Table[Optimize.NodeGroup]
    cost: Optimize.Cost
    unplaced: Table[Optimize.Omission]
    # With --survive, those that no spare node would save.
    unprotected: Table[Optimize.Omission]
    node_count_before: int
    node_count_after: int
    node_count_settled: int
    # Of the pods that the answer places, those that the scheduler and the autoscaler leave pending.
    settled_pending_count: int
    # The catalog's types that the filters let through.
    instance_type_count: int


class Resilience(Result):
    _main_table = "failures"

    class Stranded(Record):
        # Replicas that run before the failure, and not once the cluster has settled after it.
        workload: str
        pod_count: int
        # Resources, Volume, Spread, Affinity, HostPort, NoNode, Admission or Controller.
        cause: str
        reason: str

    class Blocked(Record):
        # A pod that a disruption budget never lets go.
        node: str
        pod: str
        reason: str
        workload: str

    class Outage(Record):
        # A workload that is left with no replica.
        workload: str
        recovers: bool

    class Failure(Record):
        # The node's name, the label's value, or "spot".
        domain: str
        node_count: int
        # Pods that had to leave its nodes, DaemonSets' and mirror pods aside.
        displaced_count: int
        # Pods that run again only on a new node.
        waiting_count: int
        stranded_count: int
        # Pods on other nodes that made way.
        preempted_count: int
        nodes_added: int
        stranded: Table[Resilience.Stranded]
        blocked: Table[Resilience.Blocked]
        outages: Table[Resilience.Outage]
        # Pods with no controller to bring them back.
        lost: list[str]

    warnings: list[str]
    assumed: list[str]
    # Worst first.
    failures: Table[Resilience.Failure]
    # The values of --by and --as.
    by: str
    as_: str
    # Pods that are pending with no failure at all. They count against none.
    pending_anyway_count: int


class Show(Result):
    _main_table = "nodes"

    class NodeGroup(Record):
        node_group: str
        size: int
        min_size: int
        max_size: int
        max_size_assumed: bool
        instance_types: list[str]
        zones: list[str]
        spot: bool

    class Node(Record):
        node: str
        # Empty if it is in none.
        node_group: str
        pod_count: int
        cpu_millis_requested: float
        memory_bytes_requested: float
        cpu_millis_allocatable: float
        memory_bytes_allocatable: float
        hourly_cost: float
        cost_estimated: bool

    class Workload(Record):
        workload: str
        # How many pods it wants. A DaemonSet has as many as there are nodes that suit it.
        replicas: int
        # Of one of its pods, or of its template if it has none.
        cpu_millis_per_pod: float
        memory_bytes_per_pod: float
        running_count: int
        pending_count: int

    class Cost(Record):
        hourly: float
        estimated: bool

    warnings: list[str]
    assumed: list[str]
    node_groups: Table[Show.NodeGroup]
    nodes: Table[Show.Node]
    workloads: Table[Show.Workload]
    cost: Show.Cost
    pending_count: int


class ExplainPods(Result):
    _main_table = "pods"

    class Preemption(Record):
        # Empty where preemption is not needed or cannot help.
        node: str
        victims: list[str]

    class Node(Record):
        node: str
        fits: bool
        # The first filter that it fails, and that filter's reasons.
        plugin: str
        reasons: list[str]
        # If it fits: the total, and each plugin's weighted part.
        score: float
        scores: dict[str, float]

    class Pod(Record):
        pod: str
        # The scheduler's; empty if some node fits.
        message: str
        preemption: ExplainPods.Preemption
        # Only with --per-node.
        nodes: Table[ExplainPods.Node]
        workload: str
        fitting_node_count: int
        best_node: str
        # The node that comes nearest to fitting, and by how much it misses.
        nearest_miss: str
        # Whether the autoscaler can help, and if not, why.
        scale_up: str
        # For a pod that was asked about by name and is not pending: what it is instead.
        state: str

    warnings: list[str]
    assumed: list[str]
    pods: Table[ExplainPods.Pod]


class Resize(Record):
    node_group: str
    from_: int
    to: int
    max_size: int
    max_size_assumed: bool
    hourly_cost_change: float
    cost_estimated: bool


class ExplainScaleUp(Result):
    # All but `increases` and `loop_count` is of the first loop.
    _main_table = "increases"

    class Stage(Record):
        processor: str
        # Those that it leaves in the list.
        pods: list[str]
        pod_count: int

    class Option(Record):
        node_group: str
        node_count: int
        pods: list[str]
        pod_count: int

    class Unschedulable(Record):
        pod: str
        # "GROUP, GROUP: why not", for all the groups.
        reasons: list[str]
        workload: str
        # The nearest miss.
        why: str

    class Verdict(Record):
        node_group: str
        chosen: bool
        # Why it was or was not chosen.
        reason: str
        # Whether it shares the increase, and if not why; empty unless balancing is on.
        balancing: str
        # The member that stands for its new nodes; empty if `spec.template` does.
        template_node: str

    warnings: list[str]
    assumed: list[str]
    stages: Table[ExplainScaleUp.Stage]
    options: Table[ExplainScaleUp.Option]
    increases: Table[Resize]
    remain_unschedulable: Table[ExplainScaleUp.Unschedulable]
    node_groups: Table[ExplainScaleUp.Verdict]
    # Why the loop stopped short, or what cut its increase; else empty.
    remark: str
    unschedulable_count: int
    loop_count: int


class Plan(Result):
    _main_table = "node_groups"

    class Placement(Record):
        pod: str
        node: str

    class Pending(Record):
        pod: str
        # The scheduler's.
        message: str
        caused_by_change: bool
        workload: str
        # Why the autoscaler does not help.
        why: str

    class Rejected(Record):
        object: str
        plugin: str
        reason: str
        # How many pods do not exist because of it; 0 if the object itself was refused.
        pod_count: int
        caused_by_change: bool

    class Eviction(Record):
        pod: str
        node: str
        # Preempted, Drained, NodeFailed, NodeReclaimed, Descheduled or ScaleDown.
        cause: str
        workload: str
        # No controller brings it back.
        lost: bool
        # The descheduler's, if it is the cause.
        plugin: str

    class Blocked(Record):
        node: str
        pod: str
        reason: str

    class Cost(Record):
        hourly_before: float
        hourly_after: float
        hourly_without_changes: float
        estimated: bool

    class Fix(Record):
        # Flags with which the plan was run again, and left fewer pods pending.
        flags: list[str]
        pods_placed: int
        hourly_cost_change: float

    warnings: list[str]
    assumed: list[str]
    node_groups: Table[Resize]
    placements: Table[Plan.Placement]
    pending: Table[Plan.Pending]
    rejected: Table[Plan.Rejected]
    evictions: Table[Plan.Eviction]
    blocked: Table[Plan.Blocked]
    removed_nodes: list[str]
    peak_node_count: int
    settled: bool
    # What goes round, if it did not settle.
    cycle: list[str]
    cost: Plan.Cost
    node_count_before: int
    node_count_after: int
    node_count_without_changes: int
    has_changes: bool
    fixes: Table[Plan.Fix]
    # Sentences on rollouts that cannot finish.
    stalled: list[str]
    round_count: int


class Summary(Record):
    # A run in figures. A node counts, and is billed, from the moment that the cloud launches it.
    total_cost: float
    node_hours: float
    peak_node_count: int
    # Bound to a node during the run.
    pods_started: float
    # From a pod's creation to its binding, its deletion or the end of the run, to three digits.
    # Placeholder pods are left out of these and of the next two.
    pending_seconds_p50: float
    pending_seconds_p90: float
    pending_seconds_p99: float
    pending_seconds_max: float
    # All the pods' waits within the run, added up.
    pending_pod_seconds: float
    # While any workload was; see Simulate.Workload.
    under_provisioned_seconds: float
    eviction_count: float
    # Requested over allocatable, over all nodes and the whole run.
    cpu_utilization: float
    memory_utilization: float
    duration_seconds: float
    cost_estimated: bool
    # At the end.
    node_count: int
    pending_count: int
    hourly_cost: float


class Sample(Record):
    # The cluster at one moment.
    seconds: float
    node_count: int
    # Pods that have a node, and are not terminating.
    running_count: int
    pending_count: int
    # The most since the sample before, so that a chart misses no spike.
    peak_pending_count: int
    # Those of `node_count` that are not ready yet.
    booting_count: int
    hourly_cost: float
    # So far.
    total_cost: float
    cpu_millis_requested: float
    cpu_millis_allocatable: float
    # These three are summed over the workloads that have a load.
    load_cpu_millis: float
    replica_count: int
    ready_replica_count: int


class Event(Record):
    # A line of the event log. docs/simulate.md lists the types.
    seconds: float
    type: str
    # A pod, workload, node or node group.
    object: str
    # Of nodes or pods, where the event is about several.
    count: int
    reason: str


class SimulationState(Record):
    # What a simulation that is being stepped shows of itself.
    class NodeGroup(Record):
        node_group: str
        # What the cloud has been asked for.
        size: int
        min_size: int
        max_size: int
        node_count: int
        booting_count: int

    class Workload(Record):
        workload: str
        pending_count: int
        running_count: int
        ready_count: int
        # In the units of its load file; 0 if it has none.
        load: float

    cluster: Sample
    node_groups: Table[SimulationState.NodeGroup]
    workloads: Table[SimulationState.Workload]


class Simulate(Result):
    _main_table = "series"

    class NodeGroup(Record):
        # Empty for the nodes that are in none.
        node_group: str
        from_: int
        to: int
        peak_node_count: int
        max_size: int
        max_size_assumed: bool
        node_hours: float
        total_cost: float
        nodes_added: int
        nodes_removed: int
        back_off_count: int
        interruption_count: int
        seconds_at_maximum: float
        # Its nodes at each sample of `series`.
        node_counts: list[int]

    class Workload(Record):
        # One that made, ran or lost a pod during the run, or that has a load.
        # "Pod" stands for all pods without an owner, such as those of the trace.
        workload: str
        pods_started: float
        pending_seconds_p50: float
        pending_seconds_p99: float
        pending_seconds_max: float
        pending_pod_seconds: float
        # While its load needed more CPU than its ready pods request; without such a load, while one
        # of its pods waited for a node.
        under_provisioned_seconds: float
        eviction_count: float
        min_replicas: int
        max_replicas: int
        # At the end; and why the autoscaler does not help those pods.
        pending_count: int
        why_pending: str
        # Its pods only hold room: they run the pause image at a negative priority.
        placeholder: bool
        # While its HorizontalPodAutoscaler wanted more than `maxReplicas`.
        seconds_at_maximum: float

    class Track(Record):
        # A workload under load, at each sample of `series`.
        workload: str
        # In the units of its load file.
        load: list[float]
        replicas: list[int]
        ready_replicas: list[int]

    class Evictions(Record):
        # As in Plan.Eviction.
        cause: str
        count: float
        # Those that no controller brings back.
        lost_count: float

    warnings: list[str]
    assumed: list[str]
    summary: Summary
    # Evenly spaced from 0, and one at the end; at most 1,501, unless the scenario asks for more.
    series: Table[Sample]
    node_groups: Table[Simulate.NodeGroup]
    # Those that waited longest first.
    workloads: Table[Simulate.Workload]
    evictions: Table[Simulate.Evictions]
    # The events to mark on a chart, in order: Change, ChangeEnded, BackOff, Interrupted, Resize,
    # DrainGivenUp, ScaleUp and ScaleDown. There are at most 200 of a type. But for the first two,
    # those of one type within a 200th of the run are merged: the first stands for all, and `count`
    # is their sum.
    marks: Table[Event]
    # For the scenario's first 12 loads.
    tracks: Table[Simulate.Track]
    # Each object that admission refused at some time, with the most pods that it lacked.
    rejected: Table[Plan.Rejected]
    # Sentences on rollouts that have not finished by the end.
    stalled: list[str]
    # The scenario's name, and the time at which it begins, in RFC 3339.
    scenario: str
    start: str


class Sweep(Result):
    _main_table = "runs"

    class Run(Record):
        # The value of each thing that is varied.
        settings: dict[str, str]
        seed: int
        # A plan counts as one month in the state in which it ends.
        summary: Summary
        # The sweep's own lists have them all, each once.
        warnings: list[str]
        assumed: list[str]

    class Estimate(Record):
        # A mean over seeds, and half the width of its 95% confidence interval: 0 with one seed.
        mean: float
        margin: float

    class Combination(Record):
        # The runs with the same settings.
        settings: dict[str, str]
        run_count: int
        total_cost: Sweep.Estimate
        # The measure of waiting by which combinations are compared.
        pending_pod_seconds: Sweep.Estimate
        pending_seconds_p99: Sweep.Estimate
        under_provisioned_seconds: Sweep.Estimate
        peak_node_count: Sweep.Estimate
        eviction_count: Sweep.Estimate
        # At the end.
        node_count: Sweep.Estimate
        pending_count: Sweep.Estimate
        # No other is as good in both mean cost and mean waiting, and better in one.
        unbeaten: bool

    warnings: list[str]
    assumed: list[str]
    # The first thing varied changes slowest, and the seed fastest.
    runs: Table[Sweep.Run]
    # In the same order.
    combinations: Table[Sweep.Combination]
    # The keys of `settings`, in the order given.
    varied: list[str]
    # If so, there was no scenario, and each run is a plan.
    compares_plans: bool
    cost_estimated: bool


class Verify(Result):
    _main_table = "disagreements"

    class Disagreement(Record):
        # One of these two is set.
        pod: str
        node_group: str
        observed: str
        predicted: str

    class Drift(Record):
        # A running pod that could not be placed there today, by a rule that holds only at that
        # moment.
        pod: str
        node: str
        workload: str
        reason: str

    class Gap(Record):
        reason: str
        # Pods or node groups.
        names: list[str]

    warnings: list[str]
    assumed: list[str]
    # These three count pods and node groups. Drift counts as agreement.
    checked: int
    agreed: int
    unchecked: int
    disagreements: Table[Verify.Disagreement]
    drift: Table[Verify.Drift]
    # What `unchecked` counts.
    gaps: Table[Verify.Gap]
