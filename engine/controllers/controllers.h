#pragma once

#include <string_view>

#include <plimsoll/engine/controllers/daemon_set.h>
#include <plimsoll/engine/controllers/pod_control.h>

namespace plimsoll {

// The workload controllers. Each syncs a workload only when it or one of its pods changes.
class Controllers {
 public:
  // Assumes that the existing pods were made from the workloads' current templates, so construct it
  // before applying any change. The arguments must outlive it.
  Controllers(Snapshot& snapshot, const AdmissionOptions& options, EventRecord& record, Time now,
              const AdmissionRegistry& plugins = DefaultAdmissionPlugins());

  PodControl& control() { return control_; }
  Time now() const { return control_.now(); }

  // Throws InputError if the workloads want more than limits::kPods in total. Creates no pod.
  void CheckPodLimit() const;

  // Syncs the workloads until none can make progress without the scheduler.
  void RunOnce();

  // Evicts a pod. Its controller will replace it, even if that controller is not in the input.
  void Evict(PodId pod, EvictionCause cause);
  // Evicts all the pods of a node that is lost, with no grace period.
  void EvictAllFrom(NodeId node, EvictionCause cause);

  void NoteBinding(PodId pod);
  // Call it when a node has been added or changed, or is about to be removed.
  void NoteNode(NodeId node) { control_.TouchNode(snapshot_.node(node).name); }

  // Whether the controller of the cohort's pods is in the cluster, or was until DeleteObject.
  bool HasKnownController(CohortId cohort) const;

  // Call it when an object has been created or replaced.
  void NoteObject(const ObjectKey& key);
  // Call it when a workload's pod template has been edited in place.
  void NoteTemplate(const ObjectKey& workload);
  // Removes an object with all that it owns.
  void DeleteObject(ObjectKey key);
  // Deletes a pod. Its controller will replace it, even if that controller is not in the input.
  // Returns whether that makes the pod's Job give it up. `is_eviction` is for the Eviction API.
  bool DeletePod(PodId pod, bool is_eviction = false);

  // A trace creates and replaces these pods itself, so no controller does, and no controller syncs
  // the workload that stands in for their owner.
  void LeaveToTrace(CohortId cohort) { traced_cohorts_.Insert(cohort); }
  void LeaveToTrace(const ObjectKey& stand_in, bool is_left);
  bool IsTraced(PodId pod) const { return traced_cohorts_.Contains(snapshot_.pod(pod).cohort); }

 private:
  void Sync(const Object& workload);

  void ResolveWorkloadRefsTo(const ObjectKey& changed);
  void ReplaceIfOrphan(PodId pod);

  Snapshot& snapshot_;
  PodControl control_;
  DaemonSetController daemon_sets_{control_};
  std::set<ObjectKey> deleted_;
  IdSet<CohortId> traced_cohorts_;
  std::set<ObjectKey> stand_ins_;
  std::vector<Pod> orphans_;  // Removed pods to replace, whose controllers are not in the input.
};

}  // namespace plimsoll
