#pragma once

#include <string_view>

#include <plimsoll/engine/controllers/pod_control.h>

namespace plimsoll {

// The workload controllers. Each looks at a workload only when it or one of its pods has changed.
class Controllers {
 public:
  // It takes the workloads as they are now for what their pods were made from, so it comes before
  // any change. The arguments outlive it.
  Controllers(Snapshot& snapshot, const AdmissionOptions& options, Ledger& ledger, Time now,
              const AdmissionRegistry& plugins = DefaultAdmissionPlugins());

  PodControl& control() { return control_; }
  Time now() const { return control_.now(); }

  // Throws InputError if the workloads want more than limits::kPods in all, before any is made.
  void CheckPodLimit() const;

  // Lets them create and delete pods until all wait for the scheduler.
  void RunOnce();

  // Removes a pod from its node. Its controller will make another, even one that the input lacks.
  void Evict(PodId pod, std::string_view cause);
  // The same for all the pods of a node that is lost. They have no time to terminate.
  void EvictAllFrom(NodeId node, std::string_view cause);

  void NoteBinding(PodId pod);
  // The node has come or changed, or is about to go.
  void NoteNode(NodeId node) { control_.TouchNode(snapshot_.node(node).name); }

  // Whether the controller of such pods is in the cluster, or was until it was deleted.
  bool HasKnownController(CohortId cohort) const;

  // An object has been created or replaced.
  void NoteObject(const ObjectKey& key);
  // Removes an object with all that it owns.
  void DeleteObject(const ObjectKey& key);
  // Its controller will make another, even one that the input lacks.
  void DeletePod(PodId pod);

 private:
  void Sync(const Object& workload);
  void SyncDaemonSets(const PodControl::Touched& touched);
  void ReplaceIfOrphan(PodId pod);

  Snapshot& snapshot_;
  PodControl control_;
  std::set<ObjectKey> deleted_;
  std::vector<Pod> orphans_;  // Evicted, and their controllers are not in the input.
};

}  // namespace plimsoll
