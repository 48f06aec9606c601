#include <map>
#include <set>

#include <plimsoll/cluster/cluster_builder.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/hpa_metrics.h>
#include <plimsoll/engine/controllers/keda_scaler.h>
#include <plimsoll/engine/controllers/scaled_object.h>
#include <plimsoll/engine/simulation/hand_over.h>
#include <plimsoll/engine/simulation/stand_ins.h>
#include <plimsoll/proto/trace.pb.h>

namespace plimsoll {

namespace {

void AddRecordedPod(kube::Pod pod, ObjectSink& sink) {
  const std::string name = pod.metadata().name();
  const std::string node = pod.spec().node_name();
  pod.mutable_metadata()->clear_name();
  pod.mutable_spec()->clear_node_name();
  kube::Condition& ready = *pod.mutable_status()->add_conditions();
  ready.set_type("Ready");
  ready.set_status("True");
  pod.mutable_status()->set_phase("Running");
  sink.AddPod({.namespace_name = pod.metadata().namespace_(),
               .name = name,
               .node_name = node,
               .metadata = pod.metadata().SerializeAsString(),
               .spec = pod.spec().SerializeAsString(),
               .status = pod.status().SerializeAsString()});
}

Cluster WithFirstNodes(const Trace& trace, Cluster cluster) {
  ClusterBuilder builder(std::move(cluster));
  const Trace::Cursor next = trace.play();
  for (kube::TraceEntry entry; next(entry) && trace.SinceStart(entry.at()) <= Duration();) {
    if (entry.has_node())
      builder.AddObject(Kind::kNode, std::make_shared<const kube::Node>(entry.node().node()), "");
    for (const kube::TraceEntry::Pods& each : entry.arrival().pods()) {
      if (IsItsNodesOwn(each.pod())) AddRecordedPod(each.pod(), builder);
    }
  }
  return std::move(builder).Finish();
}

// Removes the pods that the recording has, and returns the workloads that own any of its pods.
std::set<ObjectKey> RemoveRecordedPods(const Trace& trace, Cluster& cluster) {
  std::map<std::string, PodId> by_name;
  for (const PodId id : cluster.pods.ids()) by_name[cluster.NameOf(id)] = id;
  std::set<ObjectKey> workloads;
  const auto note = [&](Kind kind, const std::string& namespace_name, const std::string& name) {
    const Dictionary& dictionary = cluster.dictionary;
    if (const Object* found =
            cluster.objects.Find({kind, dictionary.Find(namespace_name), dictionary.Find(name)})) {
      const Object* above = OwnerOf(cluster, *found);
      workloads.insert((above != nullptr ? above : found)->key);
    }
  };
  const Trace::Cursor next = trace.play();
  for (kube::TraceEntry entry; next(entry);) {
    for (const kube::TraceEntry::Pods& each : entry.arrival().pods()) {
      if (IsItsNodesOwn(each.pod())) continue;
      const std::string& namespace_name = each.pod().metadata().namespace_();
      if (const auto owner = TracedOwnerOf(each.pod())) {
        note(owner->kind, namespace_name, owner->name);
        // The reader names the Jobs of a CronJob after it.
        if (owner->kind == Kind::kJob) note(Kind::kCronJob, namespace_name, owner->name);
      }
      const auto known = by_name.find(namespace_name + "/" + each.pod().metadata().name());
      if (known == by_name.end()) continue;
      Pod& pod = cluster.pods[known->second];
      if (const Object* workload = WorkloadOf(cluster, cluster.dictionary[pod.cohort]))
        workloads.insert(workload->key);
      pod.state = Pod::State::kGone;
      pod.node = {};
    }
  }
  return workloads;
}

void RemoveWorkloads(const std::set<ObjectKey>& workloads, Cluster& cluster) {
  const auto is_removed = [&](const Object* each) {
    return each != nullptr && workloads.contains(each->key);
  };
  for (Pod& pod : cluster.pods) {
    if (!is_removed(WorkloadOf(cluster, cluster.dictionary[pod.cohort]))) continue;
    pod.state = Pod::State::kGone;
    pod.node = {};
  }
  std::set<ObjectKey> objects = workloads;
  for (const Kind kind : {Kind::kReplicaSet, Kind::kJob}) {
    for (const Object* each : cluster.objects.OfKind(kind)) {
      if (is_removed(OwnerOf(cluster, *each))) objects.insert(each->key);
    }
  }
  for (const Kind kind : {Kind::kHorizontalPodAutoscaler, Kind::kScaledObject}) {
    for (const Object* each : cluster.objects.OfKind(kind)) {
      const std::optional<ObjectKey> target =
          kind == Kind::kScaledObject ? KedaScaler(cluster, *each).TargetIn(cluster.dictionary)
                                      : ScaleTargetOf(*each, cluster.dictionary);
      if (target && workloads.contains(*target)) objects.insert(each->key);
    }
  }
  for (const ObjectKey& key : objects) cluster.objects.Exchange(key, std::nullopt);
}

}  // namespace

Cluster HandOverTo(const Trace& trace, Cluster cluster) {
  if (trace.has_recorded_pods) RemoveWorkloads(RemoveRecordedPods(trace, cluster), cluster);
  if (!trace.has_recorded_nodes || !cluster.nodes.empty()) return cluster;
  cluster.notes.Assume("The input has no nodes, so the run starts with those of the recording.");
  return WithFirstNodes(trace, std::move(cluster));
}

}  // namespace plimsoll
