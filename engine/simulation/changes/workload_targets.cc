#include <cstddef>
#include <set>

#include <fmt/format.h>

#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/selectors.h>
#include <plimsoll/cluster/selector_text.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/simulation/changes/targets.h>
#include <plimsoll/engine/simulation/changes/workload_targets.h>

namespace plimsoll {
namespace {

const kube::WorkloadReference& TargetOf(const kube::HorizontalPodAutoscaler& hpa) {
  return hpa.spec().scale_target_ref();
}

const kube::WorkloadReference& TargetOf(const kube::VerticalPodAutoscaler& vpa) {
  return vpa.spec().target_ref();
}

template <typename Scaler>
const Scaler* ScalerOf(const Snapshot& snapshot, Kind kind, const Object& workload) {
  const auto targets_it = [&](const Object& object) {
    const kube::WorkloadReference& target = TargetOf(object.As<Scaler>());
    return target.name() == workload.metadata->name() &&
           FindKind(target.kind(), target.api_version()) == workload.key.kind;
  };
  // Nearly every scaler has its workload's name, which saves a search of the namespace.
  const Object* namesake =
      snapshot.objects().Find({kind, workload.key.namespace_name, workload.key.name});
  if (namesake != nullptr && targets_it(*namesake)) return &namesake->As<Scaler>();
  for (const Object* object : snapshot.objects().InNamespace(kind, workload.key.namespace_name)) {
    if (targets_it(*object)) return &object->As<Scaler>();
  }
  return nullptr;
}

// The position of the first = that cannot be part of a selector, because its requirement already
// has an operator. npos if there is none.
std::size_t EndOfSelector(std::string_view argument) {
  bool has_operator = false;
  for (std::size_t at = 0; at < argument.size(); ++at) {
    const char letter = argument[at];
    if (letter == '=' && has_operator) return at;
    if (letter == ',') has_operator = false;
    if (letter == '=' || letter == '!' || letter == ')') has_operator = true;
    if ((letter == '=' || letter == '!') && argument.substr(at + 1).starts_with('=')) ++at;
  }
  return std::string_view::npos;
}

LabelSet LabelsOfWorkload(Dictionary& dictionary, const Object& workload) {
  LabelSet labels = CompileLabels(PodTemplateOf(workload).metadata().labels(), dictionary);
  for (const Label& own : CompileLabels(workload.metadata->labels(), dictionary))
    labels.Set(own.key, own.value);
  return labels;
}

// The workloads of a set, apart from those that another workload controls.
std::vector<const Object*> WorkloadsInSet(Snapshot& snapshot, std::string_view text) {
  Dictionary& dictionary = snapshot.dictionary();
  std::vector<const Object*> members;
  for (const Kind kind : kWorkloadKinds) {
    for (const Object* workload : snapshot.objects().OfKind(kind)) {
      if (OwnerOf(snapshot.cluster(), *workload) == nullptr) members.push_back(workload);
    }
  }
  if (Lowercase(text) == "all") return members;

  const std::optional<std::string_view> name = NamespaceNamedBy(text);
  const Selector selector = name ? Selector() : ParseSelector(text, dictionary);
  std::set<std::string> known;
  std::erase_if(members, [&](const Object* workload) {
    if (name) return *known.insert(workload->metadata->namespace_()).first != *name;
    const LabelSet labels = LabelsOfWorkload(dictionary, *workload);
    for (const Label& label : labels)
      known.insert(fmt::format("{}={}", dictionary[label.key], dictionary[label.value]));
    return !selector.Matches(labels);
  });
  if (!members.empty()) return members;
  ThrowNotFound(name ? "workload in the namespace" : "workload with", name.value_or(text),
                {known.begin(), known.end()});
}

}  // namespace

Assignment SplitAssignment(std::string_view argument, std::string_view example) {
  std::size_t equals = argument.find('=');
  if (!StartsWithKind(argument) && Lowercase(Trim(argument.substr(0, equals))) != "all") {
    if (const std::size_t end = EndOfSelector(argument); end != std::string_view::npos)
      equals = end;
  }
  if (equals == std::string_view::npos) {
    throw InputError(fmt::format("needs a value, as in {}={}", argument, example));
  }
  return {Trim(argument.substr(0, equals)), Trim(argument.substr(equals + 1))};
}

std::optional<double> ParseFactor(std::string_view value) {
  if (!Lowercase(value).ends_with('x')) return std::nullopt;
  const std::optional<double> factor = ParseNumber(value.substr(0, value.size() - 1));
  if (!factor || *factor < 0)
    throw InputError(Quoted(value) + " is not a factor such as 3x or 0.5x");
  return factor;
}

bool NamesSetOfWorkloads(std::string_view text) {
  return Lowercase(text) == "all" || NamespaceNamedBy(text) ||
         (IsSelector(text) && !StartsWithKind(text));
}

std::vector<ObjectKey> FindWorkloads(Snapshot& snapshot, std::string_view text,
                                     std::string_view default_namespace, const WhyNot& why_not) {
  const Cluster& cluster = snapshot.cluster();
  if (!NamesSetOfWorkloads(text)) {
    const Object& named = FindObject(snapshot, text, default_namespace);
    std::string problem = IsWorkload(named.key.kind) ? why_not(named) : "is not a workload";
    if (const Object* owner = problem.empty() ? OwnerOf(cluster, named) : nullptr) {
      problem =
          fmt::format("is controlled by {}, which would undo that", cluster.NameOf(owner->key));
    }
    if (!problem.empty()) throw InputError(cluster.NameOf(named.key) + " " + problem);
    return {named.key};
  }
  std::vector<ObjectKey> keys;
  for (const Object* workload : WorkloadsInSet(snapshot, text)) {
    if (why_not(*workload).empty()) keys.push_back(workload->key);
  }
  if (keys.empty())
    throw InputError(fmt::format("no workload in {} can take this change",
                                 Lowercase(text) == "all" ? "the input" : text));
  return keys;
}

const kube::HorizontalPodAutoscaler* HpaOf(const Snapshot& snapshot, const Object& workload) {
  return ScalerOf<kube::HorizontalPodAutoscaler>(snapshot, Kind::kHorizontalPodAutoscaler,
                                                 workload);
}

const kube::VerticalPodAutoscaler* VpaOf(const Snapshot& snapshot, const Object& workload) {
  return ScalerOf<kube::VerticalPodAutoscaler>(snapshot, Kind::kVerticalPodAutoscaler, workload);
}

void CheckReplicas(Snapshot& snapshot, const Object& workload, double replicas) {
  const std::string name = snapshot.cluster().NameOf(workload.key);
  if (replicas > limits::kPods) {
    throw InputError(fmt::format("{:.0f} replicas of {} are past the limit of {}", replicas, name,
                                 Counted(limits::kPods, "pod")));
  }
  const kube::HorizontalPodAutoscaler* hpa = HpaOf(snapshot, workload);
  if (hpa == nullptr ||
      (replicas >= hpa->spec().min_replicas() && replicas <= hpa->spec().max_replicas()))
    return;
  snapshot.notes().Warn(
      fmt::format("{} gets {:.0f} replicas here, but its HPA keeps it between {} and {}.", name,
                  replicas, hpa->spec().min_replicas(), hpa->spec().max_replicas()));
}

std::string WhyItDoesNotRoll(const Object& workload) {
  const Kind kind = workload.key.kind;
  const bool rolls =
      OwnsReplicaSets(kind) || kind == Kind::kStatefulSet || kind == Kind::kDaemonSet;
  return rolls ? "" : "does not replace its pods when its template changes";
}

}  // namespace plimsoll
