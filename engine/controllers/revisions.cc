#include <tuple>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/revisions.h>
#include <plimsoll/engine/controllers/template_hash.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

auto RecencyOf(const Object* replica_set) {
  return std::tuple(RevisionNumberOf(*replica_set), replica_set->Get<Workload>().replicas > 0,
                    TimeOf(replica_set->metadata->creation_timestamp()));
}

void AddInjected(const Repeated<kube::Container>& running, const Repeated<kube::Container>& written,
                 Repeated<kube::Container>& containers) {
  for (const kube::Container& container : running) {
    const auto has_its_name = [&](const kube::Container& other) {
      return other.name() == container.name();
    };
    if (std::ranges::none_of(written, has_its_name) &&
        std::ranges::none_of(containers, has_its_name)) {
      *containers.Add() = container;
    }
  }
}

}  // namespace

std::int64_t RevisionNumberOf(const Object& replica_set) {
  const std::string* number = FindValue(replica_set.metadata->annotations(), kRevisionAnnotation);
  return number != nullptr ? ParseInteger<std::int32_t>(*number).value_or(0) : 0;
}

Revisions::Revisions(const Snapshot& snapshot, Ownership& ownership) : snapshot_(snapshot) {
  for (const Kind kind : kWorkloadKinds) {
    for (const Object* workload : snapshot.objects().OfKind(kind)) {
      Origin origin{*workload};
      if (const PodList pods = ownership.ActivePodsOf(workload->key); !pods.empty()) {
        origin.exemplar = snapshot.pod(std::ranges::max(pods, {}, [&](PodId pod) {
          return std::tuple(static_cast<bool>(snapshot.pod(pod).node), snapshot.pod(pod).created);
        }));
      }
      const std::vector<const Object*> children = ownership.ChildrenOf(workload->key);
      if (kind == Kind::kDeployment && !children.empty()) {
        origin.replica_set = std::ranges::max(children, {}, RecencyOf)->key;
      }
      origins_.emplace(workload->key, std::move(origin));
    }
  }
}

const Revisions::Origin* Revisions::FindOrigin(const ObjectKey& key) const {
  const auto found = origins_.find(key);
  return found == origins_.end() ? nullptr : &found->second;
}

const std::string& Revisions::NewRevisionOf(const Object& workload) {
  Verdict& verdict = verdicts_[workload.key];
  if (verdict.message == workload.message) return verdict.new_revision;
  verdict = {workload.message};
  const Origin* origin = FindOrigin(workload.key);
  if (origin != nullptr && origin->object.message == workload.message) return verdict.new_revision;
  verdict.hash = TemplateHash(workload);
  if (origin == nullptr || verdict.hash != TemplateHash(origin->object))
    verdict.new_revision = verdict.hash;
  return verdict.new_revision;
}

const std::string& Revisions::HashOf(const Object& workload) {
  NewRevisionOf(workload);
  std::string& hash = verdicts_[workload.key].hash;
  if (hash.empty()) hash = TemplateHash(workload);
  return hash;
}

std::optional<ObjectKey> Revisions::OriginalReplicaSetOf(const ObjectKey& deployment) const {
  const Origin* origin = FindOrigin(deployment);
  return origin != nullptr ? origin->replica_set : std::nullopt;
}

// Its own; for a Deployment's new ReplicaSet, that of the one before.
const Revisions::Origin* Revisions::OriginOfSiblings(const Object& controller) const {
  if (const Origin* own = FindOrigin(controller.key)) return own;
  const Object* owner = OwnerOf(snapshot_.cluster(), controller);
  const auto earlier = owner != nullptr ? OriginalReplicaSetOf(owner->key) : std::nullopt;
  return earlier ? FindOrigin(*earlier) : nullptr;
}

kube::Pod Revisions::DraftFor(const Object& controller, SpecDigest& digest) {
  const Dictionary& dictionary = snapshot_.dictionary();
  kube::Pod pod = PodFromTemplate(controller);
  const Origin* origin = OriginOfSiblings(controller);
  const Pod* exemplar = origin != nullptr && origin->exemplar ? &*origin->exemplar : nullptr;
  std::string revision = NewRevisionOf(controller);
  digest = {};

  if (exemplar != nullptr) {
    const Cohort& cohort = dictionary[exemplar->cohort];
    const kube::PodSpec running = Unpack(dictionary, cohort.key.spec);
    kube::PodSpec& spec = *pod.mutable_spec();
    if (revision.empty()) {
      *spec.mutable_containers() = running.containers();
      *spec.mutable_init_containers() = running.init_containers();
      digest = exemplar->digest;
      revision = dictionary[dictionary[cohort.labels].Get(dictionary.Find(kRevisionLabel))];
    } else {
      const kube::PodSpec& written = PodTemplateOf(origin->object).spec();
      AddInjected(running.containers(), written.containers(), *spec.mutable_containers());
      AddInjected(running.init_containers(), written.init_containers(),
                  *spec.mutable_init_containers());
    }
  }
  const Kind kind = controller.key.kind;
  if ((kind == Kind::kStatefulSet || kind == Kind::kDaemonSet) && !revision.empty()) {
    SetValue(*pod.mutable_metadata()->mutable_labels(), kRevisionLabel, revision);
  }
  return pod;
}

bool Revisions::IsOutdated(CohortId cohort, const Object& controller) {
  const std::string& revision = NewRevisionOf(controller);
  if (revision.empty()) return false;
  const Dictionary& dictionary = snapshot_.dictionary();
  const LabelSet& labels = dictionary[dictionary[cohort].labels];
  return dictionary[labels.Get(dictionary.Find(kRevisionLabel))] != revision;
}

}  // namespace plimsoll
