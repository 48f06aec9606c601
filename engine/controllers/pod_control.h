#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string_view>

#include <plimsoll/engine/controllers/budgets.h>
#include <plimsoll/engine/controllers/ledger.h>
#include <plimsoll/engine/controllers/revisions.h>

namespace plimsoll {

// The one way in which pods come and go: through admission, and with quotas, budgets and claims
// following. It remembers which workloads have to look at their pods again.
class PodControl {
 public:
  // Changes a draft into the pod of that number. It may give it a name.
  using Personaliser = std::function<void(int index, kube::Pod&)>;

  PodControl(Snapshot& snapshot, const AdmissionOptions& options, Ledger& ledger, Time now,
             const AdmissionRegistry& plugins);

  Snapshot& snapshot() { return snapshot_; }
  Ledger& ledger() { return ledger_; }
  Ownership& ownership() { return ownership_; }
  Revisions& revisions() { return revisions_; }
  Budgets& budgets() { return budgets_; }
  Admission& admission() { return admission_; }
  Time now() const { return now_; }
  void set_now(Time now) { now_ = now; }
  // From now on a deleted pod stays on its node, terminating, until it is removed.
  void LetPodsTerminate() { pods_terminate_ = true; }

  // Creates `count` pods of the controller, or as many as admission lets through, and enters the
  // rest in the ledger. Throws InputError past limits::kPods.
  PodList Create(const Object& controller, int count, const Personaliser& personalise = nullptr);
  // The same for a DaemonSet: one pod for each node, from a draft that `complete` edits.
  PodList CreateOn(const Object& daemon_set, std::span<const NodeId> nodes,
                   const std::function<void(kube::Pod&)>& complete);
  // A pod that has a name, and that no controller has made. None if admission refuses it.
  PodId CreateAlone(kube::Pod pod);
  // A new pending pod like `pod`, as a controller that is not in the input would make.
  PodId CreateCopy(Pod pod);

  // The controller's pods are all there, so an earlier refusal no longer stands.
  void Satisfy(const Object& controller);

  // What holds up the workload's rollout, for the ledger.
  void NoteStall(const ObjectKey& workload, std::string sentence) {
    ledger_.stalls[snapshot_.cluster().NameOf(workload)] = std::move(sentence);
  }
  void ClearStall(const ObjectKey& workload) {
    if (!ledger_.stalls.empty()) ledger_.stalls.erase(snapshot_.cluster().NameOf(workload));
  }
  // Something has changed that may change admission's mind.
  void RetryRefused();

  void Delete(PodId pod);
  // At once, terminating or not.
  void Remove(PodId pod);
  // Its workload and its budgets have to look again.
  void Touch(PodId id);
  void Touch(const ObjectKey& workload) { touched_.workloads.insert(workload); }
  // DaemonSets have to look at this node again, and need look at no other.
  void TouchNode(Symbol name) { touched_.nodes.insert(name); }
  bool IsRefused(const ObjectKey& controller) const { return refused_.contains(controller); }

  struct Touched {
    std::set<ObjectKey> workloads;
    std::set<Symbol> nodes;  // By name, since they may be gone.

    bool empty() const { return workloads.empty() && nodes.empty(); }
  };
  Touched TakeTouched() { return std::exchange(touched_, {}); }

  // The present trial will take back what it learns from now on.
  void JournalMemory() { snapshot_.RestoreOnRevert(touched_, refused_); }

 private:
  // What admission made of a controller's last pod. It holds until an Object changes.
  struct Precedent {
    std::uint64_t object_version = 0;
    Pod pod;
    std::shared_ptr<const kube::Pod> admitted;
  };

  std::optional<Refusal> Admit(kube::Pod& draft, Pod& pod);
  PodId Add(Pod pod, const kube::Pod& admitted);
  PodList CreateEach(const Object& controller, int count, const kube::Pod& draft, Pod pod,
                     const Personaliser& personalise, std::span<const NodeId> pins);
  void Reject(const Object& controller, Refusal refusal, int count);
  std::uint32_t NextSerial();

  Snapshot& snapshot_;
  Ledger& ledger_;
  Time now_;
  bool pods_terminate_ = false;
  Admission admission_;
  Ownership ownership_;
  Revisions revisions_;
  Budgets budgets_;
  StatusId new_status_;
  std::optional<std::uint32_t> last_serial_;
  absl::flat_hash_map<ObjectKey, Precedent> precedents_;
  Touched touched_;
  std::set<ObjectKey> refused_;  // Controllers whose last pod admission refused.
};

}  // namespace plimsoll
