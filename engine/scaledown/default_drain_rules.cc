#include <plimsoll/engine/scaledown/drain_rule.h>
#include <plimsoll/engine/scaledown/drain_rules/drain_rules.h>

namespace plimsoll {

DrainRuleRegistry DefaultDrainRules() {
  return {
      {"Mirror", LeaveMirrorPod},
      {"LongTerminating", LeaveLongTerminatingPod},
      {"ReplicaCount", RequireEnoughReplicas},
      {"DaemonSet", LeaveDaemonPod},
      {"SafeToEvict", MoveIfSafeToEvict},
      {"OnCompletion", AwaitCompletion},
      {"Replicated", RequireKnownController},
      {"System", ProtectSystemPod},
      {"NotSafeToEvict", ProtectIfNotSafeToEvict},
      {"LocalStorage", ProtectLocalStorage},
      {"PDB", RespectBudgets},
  };
}

}  // namespace plimsoll
