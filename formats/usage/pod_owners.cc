#include <algorithm>
#include <array>
#include <utility>

#include <re2/re2.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/usage.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/formats/usage/pod_owners.h>
#include <plimsoll/proto/meta.pb.h>

namespace plimsoll {

PodOwners::PodOwners(const Cluster& cluster, std::string default_namespace)
    : cluster_(cluster), default_namespace_(std::move(default_namespace)) {
  for (const PodId id : cluster.pods.ids()) pods_[cluster.pods[id].Name()].push_back(id);
  for (const Kind kind : kWorkloadKinds) {
    for (const Object* workload : cluster.objects.OfKind(kind))
      workloads_[workload->metadata->name()].push_back(workload);
  }
}

std::optional<PodOwners::Owner> PodOwners::Choose(const std::vector<Owner>& candidates,
                                                  const std::string& namespace_name) const {
  if (namespace_name.empty() && candidates.size() == 1) return candidates.front();
  const auto found =
      std::ranges::find(candidates, namespace_name.empty() ? default_namespace_ : namespace_name,
                        &Owner::namespace_name);
  return found != candidates.end() ? std::optional(*found) : std::nullopt;
}

std::optional<PodOwners::Owner> PodOwners::OfWorkload(const std::string& namespace_name,
                                                      std::string_view kind,
                                                      const std::string& name) const {
  const auto named = workloads_.find(name);
  if (named == workloads_.end()) return std::nullopt;
  std::vector<Owner> candidates;
  for (const Object* workload : named->second) {
    if (!kind.empty() && InfoOf(workload->key.kind).name != kind) continue;
    if (!namespace_name.empty() && workload->metadata->namespace_() != namespace_name) continue;
    const Object* above = OwnerOf(cluster_, *workload);
    candidates.push_back({cluster_.NameOf((above != nullptr ? above : workload)->key),
                          workload->metadata->namespace_()});
  }
  return Choose(candidates, namespace_name);
}

std::optional<PodOwners::Owner> PodOwners::Reported(const std::string& namespace_name,
                                                    const std::string& pod) const {
  std::string name = ObjectName("Pod", namespace_name, pod);
  // The controller, and then the Deployment or CronJob above it.
  for (int level = 0; level < 2 && owners_.contains(name); ++level) {
    name = owners_.at(name);
    if (auto owner = OfWorkload(namespace_name, Split(name, "/").front(),
                                name.substr(name.rfind('/') + 1))) {
      return owner;
    }
  }
  return std::nullopt;
}

std::optional<PodOwners::Owner> PodOwners::Guessed(const std::string& namespace_name,
                                                   const std::string& pod) const {
  // Generated suffixes have no vowels, so "web-admin" is not taken for one of web's.
  static const RE2 kOfReplicaSet("(.+)-[b-df-hj-np-tv-z0-9]{6,10}-[a-z0-9]{5}");
  static const RE2 kOfCronJob(R"((.+)-\d{8,}-[a-z0-9]{5})");
  static const RE2 kGenerated("(.+)-[b-df-hj-np-tv-z0-9]{5}");
  static const RE2 kOrdinal(R"((.+)-\d+)");
  static const auto kSpellings = std::to_array<std::pair<std::string_view, const RE2*>>({
      {"ReplicaSet", &kGenerated},
      {"Job", &kGenerated},
      {"CronJob", &kOfCronJob},
      {"Rollout", &kOfReplicaSet},
      {"Deployment", &kOfReplicaSet},
      {"StatefulSet", &kOrdinal},
      {"DaemonSet", &kGenerated},
  });
  for (const auto& [kind, spelling] : kSpellings) {
    std::string name;
    if (!RE2::FullMatch(pod, *spelling, &name)) continue;
    if (std::optional<Owner> owner = OfWorkload(namespace_name, kind, name)) {
      owner->is_guessed = true;
      return owner;
    }
  }
  return std::nullopt;
}

std::optional<PodOwners::Owner> PodOwners::OfPod(const std::string& namespace_name,
                                                 const std::string& pod) const {
  std::vector<Owner> candidates;
  if (const auto named = pods_.find(pod); named != pods_.end()) {
    const Dictionary& dictionary = cluster_.dictionary;
    for (const PodId id : named->second) {
      const std::string_view its = dictionary[dictionary[cluster_.pods[id].cohort].namespace_name];
      if (namespace_name.empty() || its == namespace_name)
        candidates.push_back({UsageOwnerOf(cluster_, id), std::string(its), id});
    }
  }
  if (!candidates.empty()) return Choose(candidates, namespace_name);
  std::optional<Owner> owner = Reported(namespace_name, pod);
  return owner ? owner : Guessed(namespace_name, pod);
}

}  // namespace plimsoll
