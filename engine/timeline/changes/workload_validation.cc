#include <plimsoll/cluster/compile/requests.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/timeline/changes/workload_validation.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

std::string ObjectionToContainers(const kube::PodSpec& spec, std::string_view path) {
  if (spec.containers().empty()) return fmt::format("{}.spec.containers: Required value", path);
  for (int i = 0; i < spec.containers_size(); ++i) {
    const kube::Resources& resources = spec.containers(i).resources();
    const Quantities limits = ToQuantities(resources.limits());
    for (const auto& [name, request] : ToQuantities(resources.requests())) {
      const auto limit = limits.find(name);
      if (limit == limits.end() || request <= limit->second) continue;
      return fmt::format(
          R"({}.spec.containers[{}].resources.requests: Invalid value: "{}": must be less than or equal to {} limit of {})",
          path, i, request.ToString(), name, limit->second.ToString());
    }
  }
  return "";
}

std::string ObjectionToSelector(const Dictionary& dictionary, const Object& workload,
                                const LabelSet& labels, const Object* old) {
  const Kind kind = workload.key.kind;
  // These get theirs from the API server.
  if (kind == Kind::kJob || kind == Kind::kCronJob || kind == Kind::kReplicationController)
    return "";
  const SelectorId id = workload.Get<Workload>().selector;
  if (dictionary[id].matches_nothing) return "spec.selector: Required value";
  if (dictionary[id].MatchesEverything())
    return "spec.selector: Invalid value: empty selector is invalid";
  if (!dictionary[id].Matches(labels)) {
    return "spec.template.metadata.labels: Invalid value: `selector` does not match template "
           "`labels`";
  }
  const bool is_changed = old != nullptr && old->Get<Workload>().selector != id;
  return is_changed ? "spec.selector: Invalid value: field is immutable" : "";
}

}  // namespace

std::string ObjectionToWorkload(Snapshot& snapshot, const Object& workload, const Object* old) {
  Dictionary& dictionary = snapshot.dictionary();
  const bool is_cron = workload.key.kind == Kind::kCronJob;
  std::string objection = ObjectionToContainers(
      PodTemplateOf(workload).spec(), is_cron ? "spec.jobTemplate.spec.template" : "spec.template");
  if (!objection.empty()) return objection;
  try {
    const Cohort& cohort = dictionary[TemplateCohort(snapshot.cluster(), dictionary, workload)];
    return ObjectionToSelector(dictionary, workload, dictionary[cohort.labels], old);
  } catch (const InputError& error) {
    return fmt::format("{}: Invalid value: {}", error.field(), error.problem());
  }
}

}  // namespace plimsoll
