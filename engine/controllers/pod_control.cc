#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/export.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/pod_control.h>
#include <plimsoll/engine/controllers/volumes.h>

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

// Rejections are entered under the name that people know.
std::string TopNameOf(const Cluster& cluster, const Object& controller) {
  const Object* owner = OwnerOf(cluster, controller);
  return cluster.NameOf((owner != nullptr ? *owner : controller).key);
}

}  // namespace

PodControl::PodControl(Snapshot& snapshot, const AdmissionOptions& options, Ledger& ledger,
                       Time now, const AdmissionRegistry& plugins)
    : snapshot_(snapshot),
      ledger_(ledger),
      now_(now),
      admission_(snapshot, options, plugins),
      ownership_(snapshot),
      revisions_(snapshot, ownership_),
      budgets_(snapshot),
      new_status_(NewPodStatus(snapshot.dictionary())) {
  admission_.RecountQuotas();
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

std::optional<Refusal> PodControl::Admit(kube::Pod& draft, Pod& pod) {
  if (std::optional<Refusal> refusal = admission_.Admit(draft)) return refusal;
  Dictionary& dictionary = snapshot_.dictionary();
  try {
    pod.cohort = InternCohort(dictionary, draft.metadata(), draft.spec());
  } catch (const InputError& error) {
    return Refusal{"Validation", error.what()};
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
  } else {
    pod.stem = snapshot_.dictionary().Keep(admitted.metadata().name());
  }
  pod.created = now_;
  pod.status = new_status_;
  // A pod that names its node never meets the scheduler.
  pod.node = snapshot_.FindNode(pod.node_name);
  if (pod.node) {
    pod.state = Pod::State::kBound;
    pod.status = RunningStatus(snapshot_.dictionary());
    pod.started = now_;
    pod.node_name = {};
  }
  const PodId id = snapshot_.AddPod(pod);
  if (pod.node) ledger_.placed.push_back(id);
  admission_.Charge(admitted, +1);
  CreateEphemeralClaims(snapshot_, id);
  budgets_.Touch(pod.cohort);
  return id;
}

PodList PodControl::CreateEach(const Object& controller, int count, const kube::Pod& draft, Pod pod,
                               const Personaliser& personalise, std::span<const NodeId> pins) {
  pod.stem = snapshot_.dictionary()[controller.key.name];
  // Admission is the slow part of making a pod, and as a rule says the same of every replica.
  const bool admits_each = personalise || admission_.DependsOnSiblings(draft);
  PodList created;
  kube::Pod admitted;
  for (int i = 0; i < count; ++i) {
    if (i == 0 || admits_each) {
      admitted = draft;
      if (personalise) personalise(i, admitted);
      if (std::optional<Refusal> refusal = Admit(admitted, pod)) {
        Reject(controller, std::move(*refusal), count - i);
        return created;
      }
    }
    if (!pins.empty()) pod.pinned_node = snapshot_.node(pins[i]).name;
    created.push_back(Add(pod, admitted));
  }
  if (!admits_each && pins.empty() && count > 0) {
    precedents_[controller.key] = {snapshot_.object_version(), pod,
                                   std::make_shared<const kube::Pod>(std::move(admitted))};
  }
  Satisfy(controller);
  return created;
}

PodList PodControl::Create(const Object& controller, int count, const Personaliser& personalise) {
  if (const auto known = precedents_.find(controller.key); known != precedents_.end()) {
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

PodList PodControl::CreateOn(const Object& daemon_set, std::span<const NodeId> nodes,
                             const std::function<void(kube::Pod&)>& complete) {
  Pod pod;
  kube::Pod draft = revisions_.DraftFor(daemon_set, pod.digest);
  complete(draft);
  return CreateEach(daemon_set, static_cast<int>(nodes.size()), draft, pod, nullptr, nodes);
}

PodId PodControl::CreateAlone(kube::Pod pod) {
  Pod made;
  if (std::optional<Refusal> refusal = Admit(pod, made)) {
    const kube::ObjectMeta& metadata = pod.metadata();
    ledger_.rejections[ObjectName("Pod", metadata.namespace_(), metadata.name())] = {
        std::move(*refusal)};
    return {};
  }
  return Add(made, pod);
}

PodId PodControl::CreateCopy(Pod pod) {
  Dictionary& dictionary = snapshot_.dictionary();
  const Controller& controller = dictionary[pod.cohort].controller;
  kube::Pod message = ExportPod(dictionary, pod, {});
  if (controller.kind != Kind::kStatefulSet) message.mutable_metadata()->clear_name();
  // A mirror pod's owner is its node, whose name also ends its own.
  const bool is_owned = controller && !dictionary[pod.cohort].is_mirror;
  return Add({.stem = is_owned ? dictionary[controller.name] : pod.stem,
              .digest = pod.digest,
              .cohort = WithoutResize(dictionary, pod.cohort),
              .pinned_node = pod.pinned_node},
             message);
}

void PodControl::Reject(const Object& controller, Refusal refusal, int count) {
  ledger_.rejections[TopNameOf(snapshot_.cluster(), controller)] = {std::move(refusal), count};
  refused_.insert(controller.key);
}

void PodControl::Satisfy(const Object& controller) {
  if (refused_.erase(controller.key) > 0) {
    ledger_.rejections.erase(TopNameOf(snapshot_.cluster(), controller));
  }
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

void PodControl::Remove(PodId pod) {
  Touch(pod);
  const Symbol namespace_name = snapshot_.cohort(pod).namespace_name;
  if (!snapshot_.objects().InNamespace(Kind::kResourceQuota, namespace_name).empty()) {
    if (snapshot_.pod(pod).state != Pod::State::kFinished) {
      admission_.Charge(ExportPod(snapshot_.dictionary(), snapshot_.pod(pod), {}), -1);
    }
    RetryRefused();  // What it frees may let in a pod that the quota has refused.
  }
  snapshot_.RemovePod(pod);
}

void PodControl::RetryRefused() {
  for (const ObjectKey& key : refused_) {
    const Object* controller = snapshot_.objects().Find(key);
    const Object* owner =
        controller != nullptr ? OwnerOf(snapshot_.cluster(), *controller) : nullptr;
    Touch(owner != nullptr ? owner->key : key);
  }
}

void PodControl::Delete(PodId id) {
  Pod pod = snapshot_.pod(id);
  if (!pods_terminate_ || !pod.node) {
    Remove(id);
  } else if (!pod.IsTerminating()) {
    pod.deleted = now_ + std::chrono::seconds(std::clamp<std::int64_t>(
                             snapshot_.cohort(id).grace_seconds, 0, 1'000'000'000));
    snapshot_.UpdatePod(id, pod);
    Touch(id);
  }
}

}  // namespace plimsoll
