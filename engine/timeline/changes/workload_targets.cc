#include <fmt/core.h>

#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/timeline/changes/workload_targets.h>
#include <plimsoll/engine/timeline/targets.h>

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
  for (const Object* object : snapshot.objects().InNamespace(kind, workload.key.namespace_name)) {
    const kube::WorkloadReference& target = TargetOf(object->As<Scaler>());
    if (target.name() == workload.metadata->name() &&
        FindKind(target.kind(), target.api_version()) == workload.key.kind) {
      return &object->As<Scaler>();
    }
  }
  return nullptr;
}

}  // namespace

Assignment SplitAssignment(std::string_view argument, std::string_view example) {
  const std::size_t equals = argument.find('=');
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

std::vector<ObjectKey> FindWorkloads(Snapshot& snapshot, std::string_view text,
                                     std::string_view default_namespace,
                                     const Hindrance& hindrance) {
  const Cluster& cluster = snapshot.cluster();
  if (Lowercase(text) != "all") {
    const Object& named = FindObject(snapshot, text, default_namespace);
    std::string problem = IsWorkload(named.key.kind) ? hindrance(named) : "is not a workload";
    if (const Object* owner = problem.empty() ? OwnerOf(cluster, named) : nullptr) {
      problem =
          fmt::format("is controlled by {}, which would undo that", cluster.NameOf(owner->key));
    }
    if (!problem.empty()) throw InputError(cluster.NameOf(named.key) + " " + problem);
    return {named.key};
  }
  std::vector<ObjectKey> keys;
  for (const Kind kind : kWorkloadKinds) {
    for (const Object* workload : cluster.objects.OfKind(kind)) {
      if (OwnerOf(cluster, *workload) == nullptr && hindrance(*workload).empty())
        keys.push_back(workload->key);
    }
  }
  if (keys.empty()) throw InputError("no workload in the input can take this change");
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

std::string HindranceToRolling(const Object& workload) {
  const Kind kind = workload.key.kind;
  const bool rolls =
      kind == Kind::kDeployment || kind == Kind::kStatefulSet || kind == Kind::kDaemonSet;
  return rolls ? "" : "does not replace its pods when its template changes";
}

}  // namespace plimsoll
