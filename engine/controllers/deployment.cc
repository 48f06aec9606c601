#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/edit_objects.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/deployment.h>
#include <plimsoll/engine/controllers/int_or_percent.h>
#include <plimsoll/engine/controllers/replica_set.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

struct Generation {
  const Object* replica_set;
  std::int64_t replicas;
  std::int64_t available;
};

// A Deployment's ReplicaSets: the one with its template, and the older ones that still have pods.
struct Rollout {
  Generation current;
  std::vector<Generation> old;  // Oldest first.

  std::int64_t Sum(std::int64_t Generation::* count) const {
    std::int64_t sum = current.*count;
    for (const Generation& each : old) sum += each.*count;
    return sum;
  }
};

const Object& CurrentReplicaSet(PodControl& control, const Object& deployment) {
  Snapshot& snapshot = control.snapshot();
  std::string hash = control.revisions().NewRevisionOf(deployment);
  const bool is_paused = deployment.As<kube::Workload>().spec().paused();
  if (const auto original = control.revisions().OriginalReplicaSetOf(deployment.key);
      original && (hash.empty() || is_paused)) {
    if (const Object* replica_set = snapshot.objects().Find(*original)) return *replica_set;
  }
  if (hash.empty()) hash = control.revisions().HashOf(deployment);
  const std::string name = deployment.metadata->name() + "-" + hash;
  const ObjectKey key{Kind::kReplicaSet, deployment.key.namespace_name,
                      snapshot.dictionary().Intern(name)};
  if (const Object* made_before = snapshot.objects().Find(key)) return *made_before;
  kube::Workload message = ReplicaSetFor(deployment, name, hash);
  *message.mutable_metadata()->mutable_creation_timestamp() = TimestampOf(control.now());
  const Object& replica_set = Put(snapshot, key.kind, std::move(message));
  control.ownership().Register(replica_set);
  return replica_set;
}

// The current ReplicaSet has the highest revision, even if it is an earlier one come back.
const Object& AsLatest(PodControl& control, std::span<const Object* const> others,
                       const Object& current) {
  std::int64_t highest = 0;
  for (const Object* other : others) {
    highest = std::max(highest, RevisionNumberOf(*other));
  }
  if (RevisionNumberOf(current) > highest) return current;
  return Edit<kube::Workload>(control.snapshot(), current, [&](kube::Workload& edited) {
    SetValue(*edited.mutable_metadata()->mutable_annotations(), kRevisionAnnotation,
             std::to_string(highest + 1));
  });
}

Rollout RolloutOf(PodControl& control, const Object& deployment) {
  const auto generation = [&](const Object& replica_set) {
    const int available = control.ownership().HeadcountOf(replica_set.key).available;
    const int replicas = replica_set.Get<Workload>().replicas;
    return Generation{&replica_set, replicas, std::min<std::int64_t>(available, replicas)};
  };
  const Object& current = CurrentReplicaSet(control, deployment);
  std::vector<const Object*> others = control.ownership().ChildrenOf(deployment.key);
  std::erase(others, &current);
  Rollout rollout{generation(AsLatest(control, others, current))};
  for (const Object* other : others) {
    if (other->Get<Workload>().replicas > 0) {
      rollout.old.push_back(generation(*other));
    }
  }
  std::ranges::stable_sort(
      rollout.old, {}, [](const Generation& each) { return RevisionNumberOf(*each.replica_set); });
  return rollout;
}

bool HasOldPods(PodControl& control, const Object& deployment, const Rollout& rollout) {
  return !rollout.old.empty() ||
         std::ranges::any_of(control.ownership().ChildrenOf(deployment.key),
                             [&](const Object* each) {
                               return each != rollout.current.replica_set &&
                                      !control.ownership().TerminatingPodsOf(each->key).empty();
                             });
}

// One step of a rolling update: new pods within the surge, then old ones out within what may be
// unavailable, those that serve nobody first.
void Roll(const kube::Workload::RollingUpdate& limits, std::int64_t replicas, Rollout& rollout) {
  const auto share = [&](const kube::IntOrPercent& value, Rounding rounding) {
    return ShareOf(value.has_text() ? value.text() : "25%", replicas, rounding);
  };
  const std::int64_t surge = share(limits.max_surge(), Rounding::kUp);
  std::int64_t unavailable = std::min(share(limits.max_unavailable(), Rounding::kDown), replicas);
  if (surge == 0 && unavailable == 0) unavailable = std::min<std::int64_t>(1, replicas);

  Generation& current = rollout.current;
  const std::int64_t room =
      std::max<std::int64_t>(0, replicas + surge - rollout.Sum(&Generation::replicas));
  current.replicas = std::min(replicas, current.replicas + room);
  current.available = std::min(current.available, current.replicas);

  const std::int64_t least_available = replicas - unavailable;
  std::int64_t spare =
      rollout.Sum(&Generation::replicas) - least_available - (current.replicas - current.available);
  if (spare <= 0) return;
  for (Generation& old : rollout.old) {
    const std::int64_t idle = std::min(spare, old.replicas - old.available);
    old.replicas -= idle;
    spare -= idle;
  }
  spare = std::max<std::int64_t>(0, rollout.Sum(&Generation::available) - least_available);
  for (Generation& old : rollout.old) {
    const std::int64_t serving = std::min(spare, old.replicas);
    old.replicas -= serving;
    spare -= serving;
  }
}

}  // namespace

kube::Workload ReplicaSetFor(const Object& deployment, const std::string& name,
                             std::string_view hash) {
  const kube::Workload::Spec& source = deployment.As<kube::Workload>().spec();
  kube::Workload replica_set;
  replica_set.mutable_metadata()->set_name(name);
  replica_set.mutable_metadata()->set_namespace_(deployment.metadata->namespace_());
  SetController(*replica_set.mutable_metadata(), deployment);
  kube::Workload::Spec& spec = *replica_set.mutable_spec();
  spec.set_replicas(0);
  *spec.mutable_selector() = source.selector();
  *spec.mutable_template_() = source.template_();
  if (!hash.empty()) {
    SetValue(*spec.mutable_selector()->mutable_match_labels(), kTemplateHashLabel, hash);
    SetValue(*spec.mutable_template_()->mutable_metadata()->mutable_labels(), kTemplateHashLabel,
             hash);
  }
  return replica_set;
}

void SyncDeployment(PodControl& control, const Object& deployment) {
  const kube::Workload::Spec& spec = deployment.As<kube::Workload>().spec();
  const int wanted = deployment.Get<Workload>().replicas;
  Rollout rollout = RolloutOf(control, deployment);
  if (spec.strategy().type() == "Recreate") {
    if (!HasOldPods(control, deployment, rollout)) rollout.current.replicas = wanted;
    for (Generation& old : rollout.old) old.replicas = 0;
  } else if (rollout.old.empty()) {
    rollout.current.replicas = wanted;
  } else if (!spec.paused()) {
    Roll(spec.strategy().rolling_update(), wanted, rollout);
  }

  const std::int64_t left = rollout.Sum(&Generation::replicas) - rollout.current.replicas;
  control.ClearStall(deployment.key);
  if (left > 0 && !spec.paused()) {
    control.NoteStall(
        deployment.key,
        fmt::format("The rollout of {} stalls with {} of {} new pods available and {} left.",
                    control.snapshot().cluster().NameOf(deployment.key), rollout.current.available,
                    wanted, Counted(left, "old one")));
  }

  const bool is_rolling = !rollout.old.empty();  // Then one step may allow the next.
  rollout.old.push_back(rollout.current);
  for (const auto& [replica_set, replicas, available] : rollout.old) {
    if (is_rolling && replicas != replica_set->Get<Workload>().replicas)
      control.Touch(deployment.key);
    control.snapshot().SetReplicas(replica_set->key, static_cast<int>(replicas));
    SyncReplicaSet(control, *replica_set);
  }
}

}  // namespace plimsoll
