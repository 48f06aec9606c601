#include <absl/container/flat_hash_map.h>

#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/claims.h>
#include <plimsoll/cluster/export.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/pod_control.h>
#include <plimsoll/engine/controllers/volumes.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

void CreateEphemeralClaims(Snapshot& snapshot, PodId pod) {
  const Dictionary& dictionary = snapshot.dictionary();
  const Cohort& cohort = snapshot.cohort(pod);
  if (!cohort.has_ephemeral_claims) return;
  const kube::PodSpec spec = Unpack(dictionary, cohort.key.spec);
  for (const kube::Volume& volume : spec.volumes()) {
    if (!volume.has_ephemeral()) continue;
    kube::PersistentVolumeClaim claim = volume.ephemeral().volume_claim_template();
    claim.mutable_metadata()->set_name(snapshot.pod(pod).Name() + "-" + volume.name());
    claim.mutable_metadata()->set_namespace_(std::string(dictionary[cohort.namespace_name]));
    CreateClaim(snapshot, std::move(claim));
  }
}

// The name under which rejections are recorded: the Deployment's rather than its ReplicaSet's.
std::string TopNameOf(const Cluster& cluster, const Object& controller) {
  const Object* owner = OwnerOf(cluster, controller);
  return cluster.NameOf((owner != nullptr ? *owner : controller).key);
}

// Only one rejection is recorded for a workload. If its manifest was refused, that rejection is
// kept, whether or not its pods are admitted.
bool IsManifestRefused(const EventRecord& record, const std::string& name) {
  const auto found = record.rejections.find(name);
  return found != record.rejections.end() && found->second.pod_count == 0;
}

}  // namespace

struct PodControl::Tables {
  absl::flat_hash_map<ObjectKey, AdmittedPod> last_admitted;
};

PodControl::PodControl(Snapshot& snapshot, const AdmissionOptions& options, EventRecord& record,
                       Time now, const AdmissionRegistry& plugins)
    : snapshot_(snapshot),
      record_(record),
      now_(now),
      admission_(snapshot, options, plugins),
      ownership_(snapshot),
      revisions_(snapshot, ownership_),
      budgets_(snapshot),
      new_status_(NewPodStatus(snapshot.dictionary())) {
  admission_.RecountQuotas();
  for (const NodeId node : snapshot.nodes()) {
    if (!snapshot.HasTerminatingPods(node)) continue;
    for (const PodId pod : snapshot.PodsOn(node)) {
      if (IsStuck(pod)) refunded_->insert(pod);
    }
  }
}

// A saved cluster has generated names of its own, which new ones must not repeat.
std::uint32_t PodControl::NextSerial() {
  if (!last_serial_) {
    last_serial_ = 0;
    for (const Pod& pod : snapshot_.cluster().pods) {
      const std::size_t infix = pod.stem.rfind(kGeneratedInfix);
      if (infix == std::string_view::npos) continue;
      const auto serial =
          ParseInteger<std::int32_t>(pod.stem.substr(infix + kGeneratedInfix.size()));
      if (serial > 0) last_serial_ = std::max<std::uint32_t>(*last_serial_, *serial);
    }
  }
  return ++*last_serial_;
}

std::optional<AdmissionError> PodControl::Admit(kube::Pod& draft, Pod& pod) {
  if (std::optional<AdmissionError> denied = admission_.Admit(draft)) return denied;
  Dictionary& dictionary = snapshot_.dictionary();
  try {
    pod.cohort = InternCohort(dictionary, draft.metadata(), draft.spec());
  } catch (const InputError& error) {
    return AdmissionError{"Validation", error.what()};
  }
  pod.node_name = dictionary.InternIfAny(draft.spec().node_name());
  return std::nullopt;
}

PodId PodControl::Add(Pod pod, const kube::Pod& admitted) {
  if (snapshot_.cluster().pods.size() >= limits::kPods) {
    throw InputError("past the limit of " + Counted(limits::kPods, "pod"));
  }
  if (admitted.metadata().name().empty()) {
    pod.serial = NextSerial();
  } else if (pod.stem != admitted.metadata().name()) {
    pod.stem = snapshot_.dictionary().Keep(admitted.metadata().name());
  }
  pod.created = now_;
  pod.status = new_status_;
  // A pod with `spec.nodeName` bypasses the scheduler.
  pod.node = snapshot_.FindNode(pod.node_name);
  if (pod.node) {
    pod.state = Pod::State::kBound;
    pod.status = RunningStatus(snapshot_.dictionary());
    pod.started = now_;
    pod.node_name = {};
  }
  const PodId id = snapshot_.AddPod(pod);
  if (pod.node) record_.placed.push_back(id);
  admission_.Charge(admitted, +1);
  CreateEphemeralClaims(snapshot_, id);
  budgets_.Touch(pod.cohort);
  return id;
}

PodList PodControl::CreateEach(const Object& controller, int count, const kube::Pod& draft, Pod pod,
                               const Personaliser& personalise, std::span<const NodeId> pins) {
  pod.stem = snapshot_.dictionary()[controller.key.name];
  // Admission is the slow part of creating a pod, and usually treats every replica alike.
  const bool admits_each = personalise || admission_.DependsOnSiblings(draft);
  PodList created;
  kube::Pod admitted;
  for (int i = 0; i < count; ++i) {
    if (i == 0 || admits_each) {
      admitted = draft;
      if (personalise) personalise(i, admitted);
      if (std::optional<AdmissionError> denied = Admit(admitted, pod)) {
        Reject(controller, std::move(*denied), count - i);
        return created;
      }
    }
    if (!pins.empty()) pod.pinned_node = snapshot_.node(pins[i]).name;
    created.push_back(Add(pod, admitted));
  }
  if (!admits_each && pins.empty() && count > 0) {
    tables_->last_admitted[controller.key] = {
        snapshot_.object_version(), pod, std::make_shared<const kube::Pod>(std::move(admitted))};
  }
  Satisfy(controller);
  return created;
}

PodList PodControl::Create(const Object& controller, int count, const Personaliser& personalise) {
  if (const auto known = tables_->last_admitted.find(controller.key);
      known != tables_->last_admitted.end()) {
    const auto& [version, pod, admitted] = known->second;
    if (version == snapshot_.object_version() && !personalise) {
      PodList created;
      for (; count > 0; --count) created.push_back(Add(pod, *admitted));
      Satisfy(controller);
      return created;
    }
  }
  Pod pod;
  kube::Pod draft = revisions_.DraftFor(controller, pod.digest);
  return CreateEach(controller, count, draft, pod, personalise, {});
}

PodList PodControl::CreateOfRevision(const Object& set, const std::string& revision, int count,
                                     const Personaliser& personalise) {
  Pod pod;
  const kube::Pod draft = revisions_.DraftOfRevision(set, revision, pod.digest);
  return CreateEach(set, count, draft, pod, personalise, {});
}

PodList PodControl::CreateOn(const Object& daemon_set, std::span<const NodeId> nodes,
                             const std::function<void(kube::Pod&)>& complete) {
  Pod pod;
  kube::Pod draft = revisions_.DraftFor(daemon_set, pod.digest);
  complete(draft);
  return CreateEach(daemon_set, static_cast<int>(nodes.size()), draft, pod, nullptr, nodes);
}

bool PodControl::AdmitAlone(kube::Pod& draft, Pod& pod) {
  std::optional<AdmissionError> denied = Admit(draft, pod);
  if (!denied) return true;
  const kube::ObjectMeta& metadata = draft.metadata();
  record_.rejections[ObjectName("Pod", metadata.namespace_(), metadata.name())] = {
      std::move(*denied)};
  return false;
}

PodId PodControl::CreateAlone(kube::Pod pod) {
  Pod made;
  return AdmitAlone(pod, made) ? Add(made, pod) : PodId();
}

PodId PodControl::CreateTraced(kube::Pod pod, std::string_view name, bool is_admitted) {
  pod.mutable_metadata()->set_name(std::string(name));
  Pod made{.stem = name};
  if (!is_admitted) return AdmitAlone(pod, made) ? Add(made, pod) : PodId();
  Dictionary& dictionary = snapshot_.dictionary();
  made.cohort = InternCohort(dictionary, pod.metadata(), pod.spec());
  made.node_name = dictionary.InternIfAny(pod.spec().node_name());
  return Add(made, pod);
}

PodId PodControl::CreateCopy(Pod pod) {
  Dictionary& dictionary = snapshot_.dictionary();
  const Controller& controller = dictionary[pod.cohort].controller;
  kube::Pod message = ExportPod(dictionary, pod, {});
  if (controller.kind != Kind::kStatefulSet) message.mutable_metadata()->clear_name();
  // A mirror pod keeps its own name as the stem, because its owner is the Node.
  const bool is_owned = controller && !dictionary[pod.cohort].is_mirror;
  return Add({.stem = is_owned ? dictionary[controller.name] : pod.stem,
              .digest = pod.digest,
              .cohort = WithoutResize(dictionary, pod.cohort),
              .pinned_node = pod.pinned_node},
             message);
}

void PodControl::Reject(const Object& controller, AdmissionError denied, int count) {
  const std::string name = TopNameOf(snapshot_.cluster(), controller);
  if (!IsManifestRefused(record_, name)) record_.rejections[name] = {std::move(denied), count};
  refused_->insert(controller.key);
}

void PodControl::Satisfy(const Object& controller) {
  if (refused_->erase(controller.key) == 0) return;
  const std::string name = TopNameOf(snapshot_.cluster(), controller);
  if (!IsManifestRefused(record_, name)) record_.rejections.erase(name);
}

void PodControl::Touch(PodId id) {
  const Pod& pod = snapshot_.pod(id);
  const Symbol node = pod.node ? snapshot_.node(pod.node).name : pod.pinned_node;
  if (node && snapshot_.cohort(id).controller.kind == Kind::kDaemonSet) {
    TouchNode(node);
  } else if (const Object* workload = WorkloadOf(snapshot_.cluster(), snapshot_.cohort(id))) {
    Touch(workload->key);
  }
  budgets_.Touch(pod.cohort);
}

PodControl::Touched PodControl::TakeTouched() {
  for (; NextWake() <= now_; wakes_->erase(wakes_->begin())) Touch(wakes_->begin()->second);
  return std::exchange(*touched_, {});
}

bool PodControl::IsAvailable(PodId id, const Object& workload) {
  if (!snapshot_.IsAvailable(id)) return false;
  const int seconds = workload.As<kube::Workload>().spec().min_ready_seconds();
  if (!pod_startup_ || seconds <= 0) return true;
  Time ready = snapshot_.status(id).ready_since;
  if (ready == kNoTime) {
    const Pod& pod = snapshot_.pod(id);
    if (pod.started == kNoTime) return true;
    ready = pod.started + *pod_startup_;
  }
  return HasWaitedUntil(ready + std::chrono::seconds(seconds), workload.key);
}

bool PodControl::HasWaitedUntil(Time time, const ObjectKey& workload) {
  if (!pod_startup_ || time <= now_) return true;
  wakes_->emplace(time, workload);
  return false;
}

int PodControl::CountAvailable(const Object& replica_set, const Object& deployment) {
  if (!pod_startup_ || deployment.As<kube::Workload>().spec().min_ready_seconds() <= 0)
    return ownership_.HeadcountOf(replica_set.key).available;
  return static_cast<int>(
      std::ranges::count_if(ownership_.ActivePodsOf(replica_set.key),
                            [&](PodId pod) { return IsAvailable(pod, deployment); }));
}

bool PodControl::IsStuck(PodId id) const {
  const Pod& pod = snapshot_.pod(id);
  return pod.IsTerminating() && pod.node &&
         IsUnreachable(snapshot_.dictionary(), snapshot_.node(pod.node)) &&
         snapshot_.cohort(id).grace_seconds > 0;
}

// Gives the pod's share back to its quotas. A pod that has finished or is stuck counts only for
// count/pods, until it is gone.
void PodControl::Refund(PodId id, bool is_gone) {
  const Symbol namespace_name = snapshot_.cohort(id).namespace_name;
  if (snapshot_.objects().InNamespace(Kind::kResourceQuota, namespace_name).empty()) return;
  kube::Pod pod = ExportPod(snapshot_.dictionary(), snapshot_.pod(id), {});
  if (refunded_->erase(id) > 0) pod.mutable_status()->set_phase("Failed");
  admission_.Charge(pod, -1);
  if (!is_gone) {
    pod.mutable_status()->set_phase("Failed");
    admission_.Charge(pod, +1);
    refunded_->insert(id);
  }
  RetryRefused();  // The freed quota may admit a pod that was refused.
}

void PodControl::Remove(PodId pod) {
  Touch(pod);
  Refund(pod, /*is_gone=*/true);
  if (snapshot_.cohort(pod).has_ephemeral_claims) {
    for (const PodClaim& each : ClaimsOf(snapshot_.cluster(), snapshot_.pod(pod))) {
      if (each.ephemeral) DeleteClaim(snapshot_, each.key);
    }
  }
  snapshot_.RemovePod(pod);
}

void PodControl::RetryRefused() {
  for (const ObjectKey& key : *refused_) {
    const Object* controller = snapshot_.objects().Find(key);
    const Object* owner =
        controller != nullptr ? OwnerOf(snapshot_.cluster(), *controller) : nullptr;
    Touch(owner != nullptr ? owner->key : key);
  }
}

void PodControl::Delete(PodId id) {
  Pod pod = snapshot_.pod(id);
  const std::int64_t grace_seconds = snapshot_.cohort(id).grace_seconds;
  const bool is_unreachable =
      pod.node && IsUnreachable(snapshot_.dictionary(), snapshot_.node(pod.node));
  if (!pod.node || (is_unreachable ? grace_seconds <= 0 : !pod_startup_)) {
    Remove(id);
  } else if (!pod.IsTerminating()) {
    pod.deleted =
        now_ + std::chrono::seconds(std::clamp<std::int64_t>(grace_seconds, 0, 1'000'000'000));
    snapshot_.UpdatePod(id, pod);
    Touch(id);
    if (is_unreachable) Refund(id, /*is_gone=*/false);
  }
}

}  // namespace plimsoll
