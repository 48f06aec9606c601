#pragma once

#include <string_view>

#include <plimsoll/engine/timeline/control_plane.h>

namespace plimsoll {

// Drives the control loops with no clock, until the cluster settles: every wait is taken to have
// passed, and a pod is ready as soon as it has a node.
class Planner : public ControlPlane {
 public:
  // A Snapshot::Trial that also takes back the ledger, and what the loops and the cloud remember.
  class Trial : public Snapshot::Trial {
   public:
    explicit Trial(Planner& planner);
  };

  using ControlPlane::ControlPlane;

  // Terminating pods and drained nodes go, and starting and upcoming nodes become ready.
  void FinishWhatIsUnderWay();

  // Steps 1 to 3 of a round, until nothing changes. If something goes round for ever, it stops and
  // the ledger says what.
  void Settle();

  // A change to nodes waits for the changes to workloads before it to settle, so that it also hits
  // their pods. Changes to nodes that follow one another strike together.
  void NoteChangeToWorkloads() { has_unsettled_changes_ = true; }
  void SettleEarlierChanges() {
    if (std::exchange(has_unsettled_changes_, false)) Settle();
  }

  // Evicts bound pods as a drain does: it keeps asking while replacements start elsewhere. Returns
  // those that disruption budgets never let go.
  PodList EvictWithinBudgets(PodList pods, std::string_view cause);

 private:
  bool AskForNodes();
  // Returns whether any came up in another zone than was wanted.
  bool BootNodes();

  bool has_unsettled_changes_ = false;
};

}  // namespace plimsoll
