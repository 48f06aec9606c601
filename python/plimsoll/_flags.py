"""The keywords. scripts/generate_flags.py writes this from the flag tables."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, TypeAlias, TypedDict

from plimsoll._cluster import Path, Source

Entries: TypeAlias = str | Sequence[str] | Mapping[str, Any]


class Flags(TypedDict, total=False):
    # For manifests and names that have none
    namespace: str | None
    # The answer does not depend on it
    threads: int | None
    # Also write the answer as one self-contained page
    report: Path | None
    # Write the resulting cluster
    save: Path | None
    # Create or update objects, as kubectl apply would
    apply: Source | None
    # Remove an object and what it owns
    delete: Entries | None
    # Set replicas; =3x multiplies; =max is its HPA's maximum
    scale: Entries | None
    # Roll it with new requests; =0.5x multiplies; =usage follows its usage, =vpa its VPA
    requests: Entries | None
    # Roll it unchanged
    restart: Entries | None
    # Cordon and evict, a node at a time, within disruption budgets
    drain: Entries | None
    # An outage: they turn unreachable, and none like them can boot
    fail: Entries | None
    # The machines are gone, as with spot
    reclaim: Entries | None
    # No node of it can boot
    stock_out: Entries | None
    # Replace each of its nodes, as the platform would; or all
    upgrade: Entries | None
    # The present, for ages [two minutes after the newest time in the input]
    now: datetime | str | None
    # Breaks the ties that the real components break at random
    seed: int | None
    # The Kubernetes release to model [the newest kubelet's version]
    kubernetes_version: str | None
    # Whose defaults apply: eks, gke, aks, openshift or none [told from the nodes]
    platform: str | None
    # Run cluster-autoscaler, karpenter or none in place of the cluster's own
    autoscaler: str | None
    # Scale by an expander, by karpenter, not at all (fixed), or by a plugin's policy
    policy: str | Sequence[str] | None
    # The Cluster Autoscaler release to model, 1.31 to 1.37 [its image's tag, else the kubelets'
    # version]
    autoscaler_version: str | None
    # Group nodes by this label [their provider's]
    node_group_label: Entries | None
    # Whose rules Karpenter follows [its image's tag, else 1.14]
    karpenter_version: str | None
    # Stands in for one of a NodePool's limits
    node_pool_limit: Entries | None
    # Instance types and prices: a CSV file or a provider's list. Repeatable
    catalog: Path | Sequence[Path] | None
    # The region whose catalog prices apply [the nodes' region]
    region: Entries | None
    # Your discount on all list prices [0]
    discount: float | str | None
    # A further discount on all but spot nodes, as from a savings plan [0]
    on_demand_discount: float | str | None
    # Hourly dollars for nodes without a price [cpu:0.033,memory:0.004,gpu:0.8,spot:0.35]
    rates: Entries | None
    # The node label that water levels go by [node.kubernetes.io/capacity, else the provider's]
    capacity_label: Entries | None
    # Pods past a high water level require spot nodes
    water_level_cap: bool | None
    # How many extra nodes --upgrade adds first, or a percentage [the pool's, or the platform's]
    max_surge: int | str | None
    # How many nodes --upgrade may drain before their replacements exist, or a percentage [the
    # pool's, or the platform's]
    max_unavailable: int | str | None
    # Run these as well as the default ones
    enable_admission_plugins: Entries | None
    # Do not run these
    disable_admission_plugins: Entries | None
    # How long a new pod tolerates a node that is not ready [300]
    default_not_ready_toleration_seconds: int | None
    # How long it tolerates one that is unreachable [300]
    default_unreachable_toleration_seconds: int | None
    # A node group's sizes
    nodes: Entries | None
    # A chain of least-waste, most-pods, least-nodes, priority, price, random [least-waste; random
    # before 1.33]
    expander: Entries | None
    # Where its ConfigMaps are; its own flag is --namespace [kube-system]
    autoscaler_namespace: str | None
    # aws, gce and azure leave labels of their own out of balancing
    cloud_provider: str | None
    # The most nodes in the cluster [0: no limit]
    max_nodes_total: int | None
    # The most nodes in one loop [1000]
    max_nodes_per_scaleup: int | None
    # Cores in the cluster [0:320000]
    cores_total: Entries | None
    # GiB in the cluster [0:6400000]
    memory_total: Entries | None
    # GPUs of one type in the cluster
    gpu_total: Entries | None
    # Grow groups that are below their minimum
    enforce_node_group_min_size: bool | None
    # Pods of a lower priority cause no scale-up [-10]
    expendable_pods_priority_cutoff: int | None
    # Younger pods cause no scale-up [0s]
    new_pod_scale_up_delay: timedelta | str | None
    # Look only at these schedulers' pods (from 1.35)
    allowed_scheduler_names: Entries | None
    # Do not wait for these schedulers to try their pods
    bypassed_scheduler_names: Entries | None
    # The autoscaler tolerates this many unready nodes, whatever their share [3]
    ok_total_unready_count: int | None
    # The autoscaler stops if a larger share of nodes is unready [45]
    max_total_unready_percentage: float | str | None
    # How long a node counts as starting (from 1.35) [15m]
    max_node_startup_time: timedelta | str | None
    # A node with this taint is still starting
    startup_taint: Entries | None
    # A node is still starting if a taint's key has this prefix (from 1.36)
    startup_taint_prefix: Entries | None
    # The older name of --startup-taint
    ignore_taint: Entries | None
    # New nodes will not have this taint
    status_taint: Entries | None
    # Expect every DaemonSet that suits a new node, whether or not it runs on the template
    force_ds: bool | None
    # Simulate ResourceClaims and devices [always from 1.35]
    enable_dynamic_resource_allocation: bool | None
    # Share an increase among similar groups
    balance_similar_node_groups: bool | None
    # How far similar groups' memory may differ [0.015]
    memory_difference_ratio: float | None
    # How far similar groups' allocatable resources may differ [0.05]
    max_allocatable_difference_ratio: float | None
    # How far similar groups' free resources, after DaemonSets, may differ [0.05]
    max_free_difference_ratio: float | None
    # A label in which similar groups may differ
    balancing_ignore_label: Entries | None
    # Groups are similar if, and only if, they agree in these labels
    balancing_label: Entries | None
    # The time between its loops [10s]
    scan_interval: timedelta | str | None
    # Loop again at once after acting, or for a new pending pod [true from 1.35]
    frequent_loops_enabled: bool | None
    # How long it waits for a node before it backs off from the group [15m]
    max_node_provision_time: timedelta | str | None
    # How long the first back-off lasts; each further one doubles [5m]
    initial_node_group_backoff_duration: timedelta | str | None
    # The longest back-off [30m]
    max_node_group_backoff_duration: timedelta | str | None
    # How long after a failure the doubling is forgotten [3h]
    node_group_backoff_reset_timeout: timedelta | str | None
    # Remove nodes that are not needed [true]
    scale_down_enabled: bool | None
    # Remove unready nodes too [true]
    scale_down_unready_enabled: bool | None
    # A node with less of its CPU and memory requested may go [0.5]
    scale_down_utilization_threshold: float | None
    # A GPU node with less of its GPUs requested may go [0.5]
    scale_down_gpu_utilization_threshold: float | None
    # Leave DaemonSets' pods out of utilisation
    ignore_daemonsets_utilization: bool | None
    # Leave mirror pods out of utilisation
    ignore_mirror_pods_utilization: bool | None
    # A pod of kube-system with no disruption budget keeps its node [true]
    skip_nodes_with_system_pods: bool | None
    # A kube-system pod older than this no longer keeps its node (from 1.33) [1h]
    blocking_system_pod_distruption_timeout: timedelta | str | None
    # A pod with a hostPath or emptyDir keeps its node [true]
    skip_nodes_with_local_storage: bool | None
    # A pod whose controller is missing or not built in keeps its node [true]
    skip_nodes_with_custom_controller_pods: bool | None
    # A pod of a smaller ReplicaSet keeps its node [0]
    min_replica_count: int | None
    # Nodes removed at a time [10]
    max_scale_down_parallelism: int | None
    # The older name of --max-scale-down-parallelism
    max_empty_bulk_delete: int | None
    # Nodes drained at a time [1]
    max_drain_parallelism: int | None
    # With 0, pods are not steered away from unneeded nodes [10]
    max_bulk_soft_taint_count: int | None
    # How long a node is unneeded before it goes; a plan skips this and the next four [10m]
    scale_down_unneeded_time: timedelta | str | None
    # How long an unready node is unneeded before it goes [20m]
    scale_down_unready_time: timedelta | str | None
    # No node goes for this long after a scale-up [10m]
    scale_down_delay_after_add: timedelta | str | None
    # No node goes for this long after another has gone [0s]
    scale_down_delay_after_delete: timedelta | str | None
    # How long until a blocked node is judged again [5m]
    unremovable_node_recheck_timeout: timedelta | str | None
    scale_down_delay_after_failure: timedelta | str | None
    # Apply the scale-down delays to each group separately
    scale_down_delay_type_local: bool | None
    # Cordon a node, as well as taint it, before its drain [true from 1.34]
    cordon_node_before_terminating: bool | None
    # From tainting a node until its drain begins [5s]
    node_delete_delay_after_taint: timedelta | str | None
    # How long a drain waits for a disruption budget [2m]
    max_pod_eviction_time: timedelta | str | None
    # The longest grace that a drain gives a pod [600]
    max_graceful_termination_sec: int | None
    async_node_groups: bool | None
    capacity_buffer_pod_injection_enabled: bool | None
    capacity_quotas_enabled: bool | None
    daemonset_eviction_for_empty_nodes: bool | None
    daemonset_eviction_for_occupied_nodes: bool | None
    drain_priority_config: float | str | None
    dynamic_node_delete_delay_after_taint_enabled: bool | None
    enable_csi_node_aware_scheduling: bool | None
    enable_graceful_degradation: bool | None
    enable_proactive_scaleup: bool | None
    enable_provisioning_requests: bool | None
    estimator: float | str | None
    fastpath_binpacking_enabled: bool | None
    force_delete_failed_nodes: bool | None
    force_delete_unregistered_nodes: bool | None
    max_binpacking_time: float | str | None
    max_bulk_soft_taint_time: float | str | None
    max_nodegroup_binpacking_duration: float | str | None
    node_autoprovisioning_enabled: bool | None
    node_deletion_batcher_interval: float | str | None
    node_deletion_candidate_ttl: float | str | None
    node_deletion_delay_timeout: float | str | None
    node_info_cache_expire_time: float | str | None
    parallel_drain: bool | None
    pending_pods_batching_timeout: float | str | None
    salvo_scale_up: bool | None
    scale_down_candidates_pool_min_count: float | str | None
    scale_down_candidates_pool_ratio: float | str | None
    scale_down_non_empty_candidates_count: float | str | None
    scale_down_simulation_timeout: float | str | None
    scale_from_unschedulable: bool | None
    scale_up_from_zero: bool | None
    scheduler_config_file: float | str | None
    status_config_map_name: float | str | None
    # Such as SpotToSpotConsolidation=true
    feature_gates: Entries | None
    # Respect or Ignore the preferences of pods [Respect]
    preference_policy: Entries | None
    # Strict or BestEffort [Strict]
    min_values_policy: Entries | None
    # A batch ends this long after its last pod [1s]
    batch_idle_duration: timedelta | str | None
    # A batch ends this long after its first pod at the latest [10s]
    batch_max_duration: timedelta | str | None
    # The share of an AWS machine's memory that its node lacks [0.075]
    vm_memory_overhead_percent: Entries | None
    # With any name, a spot node is drained two minutes before it goes
    interruption_queue: str | None
    reserved_enis: int | None
    ignore_dra_requests: bool | None
    # The time between an HPA's decisions [15s]
    horizontal_pod_autoscaler_sync_period: timedelta | str | None
    # How far from its target an HPA lets a metric be [0.1]
    horizontal_pod_autoscaler_tolerance: float | None
    # How long an HPA keeps its highest recommendation [5m]
    horizontal_pod_autoscaler_downscale_stabilization: timedelta | str | None
    # From a node's failure until its pods' tolerations start to run out [50s]
    node_monitor_grace_period: timedelta | str | None
    # The time between the descheduler's cycles [5m]
    descheduling_interval: timedelta | str | None


class CostFlags(Flags, total=False):
    # namespace, workload, pool or label:KEY [namespace]
    by: Entries | None
    # Add a share of the idle cost to each row
    share_idle: bool | None


class ExplainPodsFlags(Flags, total=False):
    # Each node's reasons or scores
    per_node: bool | None


class ExplainScaleUpFlags(Flags, total=False):
    # Go on until a loop asks for nothing, and sum the increases
    until_stable: bool | None


class CapacityFlags(Flags, total=False):
    # Keep this one as it is. Repeatable
    except_: Entries | None
    # Stop counting here [150000; 2000 for StatefulSets]
    up_to: int | None


class ResilienceFlags(Flags, total=False):
    # node, zone, spot, or the key of a label [node]
    by: Entries | None
    # fail, reclaim or drain [reclaim for node and spot, else fail]
    as_: Entries | None


class OptimizeFlags(Flags, total=False):
    # The most node groups [8, or as many as are needed]
    max_groups: int | None
    # Keep this share of each node's CPU and memory free [0]
    headroom: float | str | None
    # Keep room to lose any one node or zone
    survive: Entries | None
    # Where nodes may be [today's zones]
    zones: Entries | None
    # Each node's disk size [today's, or the platform's default]
    disk: float | str | None
    # Run the pods that today's groups cannot, even at a higher cost
    run_all_pods: bool | None
    # A workload may move between amd64 and arm64
    allow_any_architecture: bool | None
    # A workload may move between on-demand and spot
    allow_spot: bool | None
    # A workload may move to another GPU
    allow_any_gpu_model: bool | None
    # Also consider burstable types
    allow_burstable: bool | None
    # Use only these instance families, such as m6i,c7*
    families: Entries | None
    # Never use these instance families
    exclude_families: Entries | None
    # Skip types with fewer cores
    min_cpu: float | str | None
    # Skip types with more cores
    max_cpu: float | str | None
    # Skip types with less memory
    min_memory: float | str | None
    # Skip types with more memory
    max_memory: float | str | None


class SavingsFlags(Flags, total=False):
    # Write each step's files into this folder
    out: Path | None
    # Karpenter may take over the node groups
    allow_karpenter: bool | None
    # The most node groups [8, or as many as are needed]
    max_groups: int | None
    # Keep this share of each node's CPU and memory free [0]
    headroom: float | str | None
    # Keep room to lose any one node or zone
    survive: Entries | None
    # Where nodes may be [today's zones]
    zones: Entries | None
    # Each node's disk size [today's, or the platform's default]
    disk: float | str | None
    # A workload may move between amd64 and arm64
    allow_any_architecture: bool | None
    # A workload may move between on-demand and spot
    allow_spot: bool | None
    # A workload may move to another GPU
    allow_any_gpu_model: bool | None
    # Also consider burstable types
    allow_burstable: bool | None
    # Use only these instance families, such as m6i,c7*
    families: Entries | None
    # Never use these instance families
    exclude_families: Entries | None
    # Skip types with fewer cores
    min_cpu: float | str | None
    # Skip types with more cores
    max_cpu: float | str | None
    # Skip types with less memory
    min_memory: float | str | None
    # Skip types with more memory
    max_memory: float | str | None


class PricesFlags(Flags, total=False):
    # aws, gcp or azure [the nodes']
    cloud: str | None
    # Download this list, in any format [the cloud's public one]
    url: str | None
    # How long the server may send nothing [60]
    timeout: int | None
