#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/apiserver/template_hash.h>
#include <plimsoll/engine/controllers/owned_replica_sets.h>
#include <plimsoll/engine/controllers/replica_set.h>
#include <plimsoll/engine/controllers/rollout.h>
#include <plimsoll/proto/workload.pb.h>

// Follows argo-rollouts/utils/replicaset/canary.go, and canary.go, bluegreen.go and replicaset.go
// in argo-rollouts/rollout.
namespace plimsoll {
namespace {

// The sizes that the new and the stable ReplicaSet must reach, and how long they then stay.
struct RolloutStage {
  std::int64_t canary = 0;
  std::int64_t stable = 0;
  Duration pause{};
  bool awaits_promotion = false;
};

Duration PauseOf(const kube::Workload::Canary::Pause& pause) {
  const std::string& text = pause.duration().text();
  if (const std::optional<int> seconds = ParseInteger<int>(text))
    return std::chrono::seconds(*seconds);
  return text.empty() ? Duration() : WithinField("spec.strategy.canary.steps.pause.duration", [&] {
    return ParseDuration(text);
  });
}

// Without traffic routing, the weight splits the replicas between canary and stable. Each keeps at
// least one pod while the weight is from 1 to 99.
RolloutStage SplitByWeight(std::int64_t replicas, std::int64_t weight) {
  if (weight <= 0 || weight >= 100 || replicas == 0)
    return weight >= 100 ? RolloutStage{replicas, 0} : RolloutStage{0, replicas};
  const std::int64_t canary = std::max<std::int64_t>(1, ((replicas * weight) + 50) / 100);
  return {canary, std::max<std::int64_t>(1, replicas - canary)};
}

// One stage for each step, and then those that follow the last step.
std::vector<RolloutStage> CanaryStages(const kube::Workload::Canary& canary,
                                       std::int64_t replicas) {
  const std::int64_t whole = std::max(1, canary.traffic_routing().max_traffic_weight());
  const auto share = [&](std::int64_t weight) {
    return ((replicas * std::clamp<std::int64_t>(weight, 0, whole)) + whole - 1) / whole;
  };
  std::vector<RolloutStage> stages;
  std::int64_t weight = 0;
  kube::Workload::Canary::Scale scale;
  for (const kube::Workload::Canary::Step& step : canary.steps()) {
    if (step.has_set_weight()) weight = step.set_weight();
    if (step.has_set_canary_scale()) scale = step.set_canary_scale();
    RolloutStage& stage = stages.emplace_back(SplitByWeight(replicas, weight));
    if (canary.has_traffic_routing()) {
      stage.canary = scale.has_replicas() ? std::max(0, scale.replicas())
                                          : share(scale.has_weight() ? scale.weight() : weight);
      stage.stable = canary.dynamic_stable_scale() ? share(whole - weight) : replicas;
    }
    stage.pause = PauseOf(step.pause());
    stage.awaits_promotion = step.has_pause() && !step.pause().has_duration();
  }
  if (canary.has_traffic_routing() && !canary.dynamic_stable_scale()) {
    stages.push_back({replicas, replicas, std::chrono::seconds(canary.scale_down_delay_seconds())});
  }
  stages.push_back({replicas, 0});
  return stages;
}

std::vector<RolloutStage> BlueGreenStages(const kube::Workload::BlueGreen& blue_green,
                                          std::int64_t replicas) {
  const std::int64_t preview = blue_green.has_preview_replica_count()
                                   ? std::max(0, blue_green.preview_replica_count())
                                   : replicas;
  return {{preview, replicas, std::chrono::seconds(blue_green.auto_promotion_seconds()),
           !blue_green.auto_promotion_enabled()},
          {replicas, replicas, std::chrono::seconds(blue_green.scale_down_delay_seconds())},
          {replicas, 0}};
}

// Moves the sizes towards the stage's, as far as the available pods allow.
void Approach(const RolloutStage& stage, const kube::Workload::Strategy& strategy,
              std::int64_t replicas, ReplicaSetCounts& canary, ReplicaSetCounts& stable) {
  if (strategy.has_blue_green() || strategy.canary().has_traffic_routing()) {
    canary.replicas = stage.canary;
    if (canary.available >= stage.canary || stable.replicas < stage.stable)
      stable.replicas = stage.stable;
    return;
  }
  const std::int64_t surge = ShareOrQuarter(strategy.canary().max_surge(), replicas, Rounding::kUp);
  const std::int64_t unavailable = std::max<std::int64_t>(
      surge == 0 ? 1 : 0,
      ShareOrQuarter(strategy.canary().max_unavailable(), replicas, Rounding::kDown));
  const std::int64_t most = std::max(replicas + surge, stage.canary + stage.stable);
  canary.replicas = std::min(stage.canary, std::max(canary.replicas, most - stable.replicas));
  stable.replicas =
      std::max(stage.stable, std::min(stable.replicas, replicas - unavailable - canary.available));
}

// Returns whether a size has changed.
bool StoreSizes(PodControl& control, ReplicaSets sets) {
  if (sets.current.replica_set != nullptr) sets.old.push_back(sets.current);
  bool has_changed = false;
  for (const auto& [replica_set, replicas, available] : sets.old) {
    has_changed |= replicas != replica_set->Get<Workload>().replicas;
    control.snapshot().SetReplicas(replica_set->key, static_cast<int>(replicas));
    SyncReplicaSet(control, *replica_set);
  }
  return has_changed;
}

// The name that a Rollout's status has for one of its ReplicaSets.
std::string PodHashOf(const Object& rollout, const Object& replica_set) {
  const std::string prefix = rollout.metadata->name() + "-";
  const std::string& name = replica_set.metadata->name();
  return name.starts_with(prefix) ? name.substr(prefix.size()) : name;
}

// Whether the current ReplicaSet is already the stable one, as it is after a rollback. The steps
// are then skipped.
bool IsPromoted(const kube::Workload::Status& status) {
  return status.stable_rs() == status.current_pod_hash();
}

// Returns the older ReplicaSet that the current one takes over from, or null if there is none. It
// joins `sets` if a step has scaled it to zero. Unless the status names one, it is the largest.
ReplicaSetCounts* FindStable(PodControl& control, const Object& rollout, ReplicaSets& sets) {
  const std::string& hash = rollout.As<kube::Workload>().status().stable_rs();
  for (const Object* each : control.ownership().ChildrenOf(rollout.key)) {
    if (each->key == sets.current.replica_set->key || PodHashOf(rollout, *each) != hash) continue;
    const auto known = std::ranges::find(sets.old, each, &ReplicaSetCounts::replica_set);
    if (known != sets.old.end()) return &*known;
    sets.current.available = std::min<std::int64_t>(
        sets.current.replicas, control.CountAvailable(*sets.current.replica_set, rollout));
    return &sets.old.emplace_back(ReplicaSetCounts{each});
  }
  return sets.old.empty() ? nullptr
                          : &*std::ranges::max_element(sets.old, {}, &ReplicaSetCounts::replicas);
}

// Returns whether the stage's pause is over. The first call notes its start in `status`.
bool HasPausedFor(Duration pause, PodControl& control, const Object& rollout,
                  kube::Workload::Status& status) {
  if (status.pause_conditions().empty()) {
    const bool is_blue_green = rollout.As<kube::Workload>().spec().strategy().has_blue_green();
    status.add_pause_conditions()->set_reason(is_blue_green ? "BlueGreenPause" : "CanaryPauseStep");
  }
  kube::Workload::PauseCondition& condition = *status.mutable_pause_conditions(0);
  if (!condition.has_start_time() || TimeOf(condition.start_time()) > control.now())
    *condition.mutable_start_time() = TimestampOf(control.now());
  return control.HasWaitedUntil(TimeOf(condition.start_time()) + pause, rollout.key);
}

// Sizes the current and the stable ReplicaSet for the stage that `status` is at, and goes on to the
// next stage when it is time. Returns whether the last stage is over.
bool RunStage(PodControl& control, const Object& rollout, ReplicaSetCounts& current,
              ReplicaSetCounts& stable, kube::Workload::Status& status) {
  Snapshot& snapshot = control.snapshot();
  const kube::Workload::Spec& spec = rollout.As<kube::Workload>().spec();
  const kube::Workload::Strategy& strategy = spec.strategy();
  const std::string name = snapshot.cluster().NameOf(rollout.key);
  const int replicas = rollout.Get<Workload>().replicas;
  if (!strategy.has_canary() && !strategy.has_blue_green()) {
    snapshot.notes().Assume("The input lacks the strategy of " + name +
                            ", so it rolls as a Deployment does.");
  }
  const std::vector<RolloutStage> stages = snapshot.cluster().WithinObject(rollout, [&] {
    return strategy.has_blue_green() ? BlueGreenStages(strategy.blue_green(), replicas)
                                     : CanaryStages(strategy.canary(), replicas);
  });
  const int last = static_cast<int>(stages.size()) - 1;
  const int index = IsPromoted(status) ? last : std::clamp(status.current_step_index(), 0, last);
  const RolloutStage& stage = stages[index];
  Approach(stage, strategy, replicas, current, stable);
  if (spec.paused()) return false;

  if (current.available < stage.canary || stable.replicas > stage.stable) {
    if (stable.replicas == 0) return false;
    control.NoteStall(
        rollout.key,
        fmt::format("The rollout of {} stalls with {} of {} new pods available and {} left.", name,
                    current.available, replicas, Counted(stable.replicas, "old one")));
    return false;
  }
  if (index == last) return true;
  if (stage.awaits_promotion)
    snapshot.notes().Assume(name +
                            " is taken to be promoted as soon as it pauses for a promotion.");
  if (HasPausedFor(stage.pause, control, rollout, status)) {
    status.set_current_step_index(index + 1);
    status.clear_pause_conditions();
    control.Touch(rollout.key);
  }
  return false;
}

// Sizes the ReplicaSets, of which the current one must exist. Returns the Rollout's next status.
kube::Workload::Status Roll(PodControl& control, const Object& rollout, ReplicaSets& sets) {
  kube::Workload::Status status = rollout.As<kube::Workload>().status();
  if (const std::string hash = PodHashOf(rollout, *sets.current.replica_set);
      status.current_pod_hash() != hash) {
    status.set_current_pod_hash(hash);
    status.set_current_step_index(0);
    status.clear_pause_conditions();
    status.clear_abort();
  }
  const int replicas = rollout.Get<Workload>().replicas;
  ReplicaSetCounts* stable = FindStable(control, rollout, sets);
  // Every old ReplicaSet but the stable one is an abandoned canary, and is scaled to zero.
  for (ReplicaSetCounts& each : sets.old) {
    if (&each != stable) each.replicas = 0;
  }
  if (stable == nullptr) {
    sets.current.replicas = replicas;
  } else if (!IsPromoted(status)) {
    status.set_stable_rs(PodHashOf(rollout, *stable->replica_set));
    if (status.abort()) {
      stable->replicas = replicas;
      sets.current.replicas = 0;
      return status;
    }
  }
  if (stable == nullptr || RunStage(control, rollout, sets.current, *stable, status)) {
    status.set_stable_rs(status.current_pod_hash());
    status.clear_pause_conditions();
  }
  return status;
}

// A Rollout's first revision may take over from the Deployment in its `workloadRef`.
void ScaleDownWorkloadRef(PodControl& control, const Object& rollout, const Object& current) {
  const kube::WorkloadReference& reference = rollout.As<kube::Workload>().spec().workload_ref();
  const bool is_gradual = reference.scale_down() == "progressively";
  if ((!is_gradual && reference.scale_down() != "onsuccess") || RevisionNumberOf(current) != 1)
    return;
  Snapshot& snapshot = control.snapshot();
  const Object* source = ReferencedBy(snapshot, rollout);
  const int available = control.CountAvailable(current, rollout);
  const int missing = std::max(0, rollout.Get<Workload>().replicas - available);
  if (source == nullptr || source->Get<Workload>().replicas == missing ||
      (missing > 0 && (!is_gradual || available == 0))) {
    return;
  }
  control.Touch(source->key);
  snapshot.SetReplicas(source->key, missing);
}

}  // namespace

void SyncRollout(PodControl& control, const Object& rollout) {
  Snapshot& snapshot = control.snapshot();
  const kube::Workload& message = rollout.As<kube::Workload>();
  control.ClearStall(rollout.key);
  control.Satisfy(rollout);
  if (message.spec().template_().spec().containers().empty()) {
    snapshot.notes().Warn(
        snapshot.cluster().NameOf(rollout.key) +
        " has no pod template, and the input lacks its workloadRef, so it keeps its pods.");
    for (const Object* each : control.ownership().ChildrenOf(rollout.key))
      SyncReplicaSet(control, *each);
    return;
  }
  const Object* current = control.revisions().CurrentReplicaSetOf(rollout);
  if (current == nullptr && !message.spec().paused()) current = CreateReplicaSet(control, rollout);
  ReplicaSets sets = ReplicaSetsOf(control, rollout, current);
  if (current == nullptr) {
    if (sets.old.size() == 1) sets.old.front().replicas = rollout.Get<Workload>().replicas;
    StoreSizes(control, std::move(sets));
    return;
  }
  kube::Workload::Status status = Roll(control, rollout, sets);
  ScaleDownWorkloadRef(control, rollout, *sets.current.replica_set);
  if (StoreSizes(control, std::move(sets))) control.Touch(rollout.key);
  if (status.SerializeAsString() == message.status().SerializeAsString()) return;
  Edit<kube::Workload>(snapshot, rollout, [&](kube::Workload& edited) {
    *edited.mutable_status() = std::move(status);
  });
}

const Object* ReferencedBy(const Snapshot& snapshot, const Object& rollout) {
  const std::string& name = rollout.As<kube::Workload>().spec().workload_ref().name();
  return snapshot.objects().Find(
      {Kind::kDeployment, rollout.key.namespace_name, snapshot.dictionary().Find(name)});
}

void ResolveWorkloadRef(Snapshot& snapshot, const Object& rollout) {
  const Object* source = ReferencedBy(snapshot, rollout);
  if (source == nullptr) return;
  Edit<kube::Workload>(snapshot, rollout, [&](kube::Workload& edited) {
    const kube::Workload::Spec& spec = source->As<kube::Workload>().spec();
    *edited.mutable_spec()->mutable_template_() = spec.template_();
    if (!edited.spec().has_selector()) *edited.mutable_spec()->mutable_selector() = spec.selector();
    CopyTemplateDigests(*source->metadata, *edited.mutable_metadata());
  });
}

}  // namespace plimsoll
