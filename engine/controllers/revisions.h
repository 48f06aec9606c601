#pragma once

#include <optional>
#include <string>

#include <plimsoll/engine/controllers/ownership.h>

namespace plimsoll {

namespace kube {
class Pod;
}

inline constexpr std::string_view kTemplateHashLabel = "pod-template-hash";
inline constexpr std::string_view kRevisionLabel = "controller-revision-hash";

inline constexpr std::string_view kRevisionAnnotation = "deployment.kubernetes.io/revision";

// Higher for a later ReplicaSet of a Deployment; 0 if it does not say.
std::int64_t RevisionNumberOf(const Object& replica_set);

// What each workload was at the start: which tells whether its template has changed since, and what
// webhooks add to its pods. Plimsoll cannot run those, but it can see what they did.
class Revisions {
 public:
  Revisions(const Snapshot& snapshot, Ownership& ownership);

  // The TemplateHash of a workload whose template is not what it was at the start; else empty.
  const std::string& NewRevisionOf(const Object& workload);

  const std::string& HashOf(const Object& workload);

  // The ReplicaSet that had a Deployment's template at the start, if there was one.
  std::optional<ObjectKey> OriginalReplicaSetOf(const ObjectKey& deployment) const;

  // A pod of the controller as it reaches admission, with the containers that its running pods
  // have, if its template is theirs; else with those that were injected into them. Sets `digest`.
  kube::Pod DraftFor(const Object& controller, SpecDigest& digest);

  // Whether pods of a StatefulSet or a DaemonSet are of an older template than their controller's.
  bool IsOutdated(CohortId cohort, const Object& controller);
  bool IsOutdated(PodId pod, const Object& controller) {
    return IsOutdated(snapshot_.pod(pod).cohort, controller);
  }

 private:
  struct Origin {
    Object object;
    std::optional<Pod> exemplar;  // Its newest pod.
    std::optional<ObjectKey> replica_set;
  };
  struct Verdict {
    std::shared_ptr<const google::protobuf::Message> message;  // That it is for.
    std::string new_revision;
    std::string hash;  // Empty until it is needed.
  };

  const Origin* FindOrigin(const ObjectKey& key) const;
  const Origin* OriginOfSiblings(const Object& controller) const;

  const Snapshot& snapshot_;
  absl::node_hash_map<ObjectKey, Origin> origins_;
  absl::node_hash_map<ObjectKey, Verdict> verdicts_;
};

}  // namespace plimsoll
