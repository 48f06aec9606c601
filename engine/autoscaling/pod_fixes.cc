#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/autoscaling/pod_fixes.h>

namespace plimsoll {

std::string Kubectl(const Snapshot& snapshot, PodId pod, std::string_view rest) {
  const std::string_view name = snapshot.dictionary()[snapshot.cohort(pod).namespace_name];
  return fmt::format("kubectl -n {} {}", ShellWord(name), rest);
}

std::optional<std::string> PatchWorkload(const Snapshot& snapshot, PodId pod,
                                         std::string_view json) {
  const std::string workload = WorkloadNameOf(snapshot.cluster(), snapshot.cohort(pod));
  const std::string kind = workload.substr(0, workload.find('/'));
  if (kind != "Deployment" && kind != "StatefulSet") return std::nullopt;
  return Kubectl(snapshot, pod,
                 fmt::format("patch {}{} -p {}",
                             ShellWord(Lowercase(kind) + workload.substr(workload.rfind('/'))),
                             json.starts_with('[') ? " --type=json" : "", ShellWord(json)));
}

void SetCohort(Snapshot& snapshot, PodId id, CohortId cohort) {
  Pod pod = snapshot.pod(id);
  if (std::exchange(pod.cohort, cohort) != cohort) snapshot.UpdatePod(id, pod);
}

Fix AnnotatePod(const Snapshot& snapshot, PodId pod, Symbol annotation, const std::string& value) {
  const std::string key(snapshot.dictionary()[annotation]);
  const auto apply = [=](Snapshot& edited) {
    Dictionary& dictionary = edited.dictionary();
    CohortKey parts = edited.cohort(pod).key;
    kube::ObjectMeta metadata = Unpack(dictionary, parts.metadata);
    SetValue(*metadata.mutable_annotations(), key, value);
    parts.metadata = dictionary.InternMetadata(metadata.SerializeAsString());
    SetCohort(edited, pod, dictionary.Intern(parts));
  };
  const std::string json =
      fmt::format(R"({{"spec": {{"template": {{"metadata": {{"annotations": {{{:?}: {}}}}}}}}}}})",
                  key, value.empty() ? "null" : fmt::format("{:?}", value));
  if (auto patch = PatchWorkload(snapshot, pod, json))
    return {"annotate", "workload", *patch, apply};
  const std::string command =
      fmt::format("annotate --overwrite {} {}", ShellWord("pod/" + snapshot.pod(pod).Name()),
                  ShellWord(value.empty() ? key + "-" : key + "=" + value));
  return {"annotate", "pod", Kubectl(snapshot, pod, command), apply};
}

}  // namespace plimsoll
