#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/selector_text.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/simulation/changes/targets.h>

namespace plimsoll {
namespace {

// `belongs` is asked once for each cohort.
std::vector<PodId> PodsWhere(const Snapshot& snapshot, auto belongs) {
  IdVector<CohortId, std::optional<bool>> verdicts;
  std::vector<PodId> pods;
  for (const PodId id : snapshot.cluster().pods.ids()) {
    if (snapshot.pod(id).state == Pod::State::kGone) continue;
    std::optional<bool>& verdict = verdicts.Reach(snapshot.pod(id).cohort);
    if (!verdict) verdict = belongs(snapshot.cohort(id));
    if (*verdict) pods.push_back(id);
  }
  const auto has_finished = [&](PodId id) {
    return snapshot.pod(id).state == Pod::State::kFinished;
  };
  if (!std::ranges::all_of(pods, has_finished)) std::erase_if(pods, has_finished);
  std::ranges::stable_partition(
      pods, [&](PodId id) { return snapshot.pod(id).state == Pod::State::kPending; });
  return pods;
}

// The pods of the workload "NAMESPACE/NAME", which is of any kind if `kind` is empty. The input
// need not have the workload itself.
std::vector<PodId> PodsOfWorkload(const Snapshot& snapshot, std::string_view kind,
                                  const std::string& name) {
  const Dictionary& dictionary = snapshot.dictionary();
  std::set<std::string> found;
  std::vector<PodId> pods = PodsWhere(snapshot, [&](const Cohort& cohort) {
    if (!cohort.controller) return false;
    const std::string controller =
        ObjectName(dictionary[cohort.controller.kind_name], dictionary[cohort.namespace_name],
                   dictionary[cohort.controller.name]);
    for (const std::string& owner : {WorkloadNameOf(snapshot.cluster(), cohort), controller}) {
      if (kind.empty() ? owner.ends_with("/" + name) : owner == fmt::format("{}/{}", kind, name)) {
        found.insert(owner);
        return true;
      }
    }
    return false;
  });
  if (found.size() > 1) {
    throw InputError(
        fmt::format("{} is the name of {}; put the kind before it", name, ListOf(found)));
  }
  return pods;
}

std::vector<PodId> PodsOfNamespaceOrSelector(Snapshot& snapshot, std::string_view text) {
  Dictionary& dictionary = snapshot.dictionary();
  const std::optional<std::string_view> name = NamespaceNamedBy(text);
  const Selector selector = name ? Selector() : ParseSelector(text, dictionary);
  std::vector<PodId> pods = PodsWhere(snapshot, [&](const Cohort& cohort) {
    return name ? dictionary[cohort.namespace_name] == *name
                : selector.Matches(dictionary[cohort.labels]);
  });
  if (!pods.empty()) return pods;

  std::set<std::string> known;
  for (const CohortId id : dictionary.cohorts()) {
    if (name) {
      known.emplace(dictionary[dictionary[id].namespace_name]);
      continue;
    }
    for (const Label& label : dictionary[dictionary[id].labels]) {
      known.insert(fmt::format("{}={}", dictionary[label.key], dictionary[label.value]));
    }
  }
  ThrowNotFound(name ? "pod in the namespace" : "pod with", name.value_or(text),
                {known.begin(), known.end()});
}

}  // namespace

std::vector<PodId> FindPods(Snapshot& snapshot, std::string_view text,
                            std::string_view default_namespace) {
  if (IsSelector(text)) return PodsOfNamespaceOrSelector(snapshot, text);

  // A namespace may be called "jobs", so the pod's own name is tried before any other reading.
  const bool has_kind = StartsWithKind(text);
  const bool says_pod = has_kind && FindKindAsKubectl(text.substr(0, text.find('/'))) == Kind::kPod;
  std::string name(says_pod ? text.substr(text.find('/') + 1) : text);
  if (name.find('/') == std::string::npos) name = fmt::format("{}/{}", default_namespace, name);
  std::vector<std::string> known;
  for (const PodId pod : snapshot.cluster().pods.ids()) {
    if (snapshot.pod(pod).state == Pod::State::kGone) continue;
    if (known.emplace_back(snapshot.cluster().NameOf(pod)) == name) return {pod};
  }
  if (std::vector<PodId> pods = PodsOfWorkload(snapshot, "", name); !pods.empty()) return pods;
  if (NamespaceNamedBy(text)) return PodsOfNamespaceOrSelector(snapshot, text);

  const Dictionary& dictionary = snapshot.dictionary();
  if (has_kind && !says_pod) {
    const ObjectKey key = ParseObjectKey(snapshot.dictionary(), text, default_namespace);
    std::vector<PodId> pods =
        PodsOfWorkload(snapshot, InfoOf(key.kind).name,
                       fmt::format("{}/{}", dictionary[key.namespace_name], dictionary[key.name]));
    if (!pods.empty()) return pods;
    throw InputError(snapshot.cluster().NameOf(FindObject(snapshot, text, default_namespace).key) +
                     " has no pods");
  }
  for (const Kind kind : kWorkloadKinds) {
    for (const Object* workload : snapshot.objects().OfKind(kind)) {
      const ObjectKey& key = workload->key;
      known.push_back(ObjectName(dictionary[key.namespace_name], dictionary[key.name], ""));
      if (known.back() == name) throw InputError(snapshot.cluster().NameOf(key) + " has no pods");
    }
  }
  ThrowNotFound("pod or workload", name, known);
}

}  // namespace plimsoll
