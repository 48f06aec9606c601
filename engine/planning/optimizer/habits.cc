#include <plimsoll/base/text.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/prices.h>
#include <plimsoll/cluster/providers.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/planning/optimizer/habits.h>

namespace plimsoll {
namespace {

std::string ArchitectureOf(const Cluster& cluster, const Node& node) {
  const Dictionary& dictionary = cluster.dictionary;
  if (const Symbol label = LabelOf(dictionary, node, dictionary.Find("kubernetes.io/arch"))) {
    return std::string(dictionary[label]);
  }
  const InstanceType* type = CatalogTypeOf(cluster, node);
  return type != nullptr ? type->arch : InstanceType().arch;
}

}  // namespace

std::string FamilyOf(const InstanceType& type) {
  return type.family.empty() ? type.name.substr(0, type.name.find_first_of(".-")) : type.family;
}

std::string GpuModelOf(const InstanceType& type) {
  return Lowercase(type.gpu_model.empty() ? FamilyOf(type) : type.gpu_model);
}

std::string GpuModelOf(const Cluster& cluster, const Node& node) {
  if (const InstanceType* type = CatalogTypeOf(cluster, node))
    return type->gpus > 0 ? GpuModelOf(*type) : "";
  // A label has the maker and the brand in front: nvidia-tesla-t4.
  std::string model = Lowercase(cluster.dictionary[GpuTypeOf(cluster.dictionary, node.labels)]);
  for (const std::string_view prefix : {"nvidia-", "tesla-"}) {
    if (model.starts_with(prefix)) model.erase(0, prefix.size());
  }
  return model;
}

bool Habit::Allows(const InstanceType& type, bool as_spot) const {
  return (as_spot ? spot : on_demand) &&
         (architectures.empty() || architectures.contains(type.arch)) &&
         (gpu_models.empty() || gpu_models.contains(GpuModelOf(type)));
}

Habits::Habits(const Snapshot& snapshot, const OptimizeQuestion& question)
    : snapshot_(snapshot), question_(question) {
  const Cluster& cluster = snapshot.cluster();
  for (const NodeId id : snapshot.nodes()) {
    const Node& node = snapshot.node(id);
    const bool is_spot = IsSpot(cluster, node);
    const std::string architecture = ArchitectureOf(cluster, node);
    const std::string gpu_model = GpuModelOf(cluster, node);
    for (const PodId pod : snapshot.PodsOn(id)) {
      Habit& habit = by_owner_[OwnerOf(pod)];
      habit.architectures.insert(architecture);
      if (snapshot.cohort(pod).containers_request_gpus && !gpu_model.empty())
        habit.gpu_models.insert(gpu_model);
      (is_spot ? habit.spot : habit.on_demand) = true;
      if (!is_spot) on_demand_.Insert(pod);
    }
  }
}

std::string Habits::OwnerOf(PodId pod) const {
  const std::string workload = WorkloadNameOf(snapshot_.cluster(), snapshot_.cohort(pod));
  return workload.empty() ? snapshot_.cluster().NameOf(pod) : workload;
}

Habit Habits::Of(PodId pod) const {
  const auto known = by_owner_.find(OwnerOf(pod));
  Habit habit = known != by_owner_.end()
                    ? known->second
                    : Habit{.architectures = {InstanceType().arch}, .on_demand = true};
  if (on_demand_.Contains(pod)) habit.spot = false;
  if (question_.allow_spot) habit.spot = habit.on_demand = true;
  if (question_.allow_any_architecture) habit.architectures.clear();
  if (question_.allow_any_gpu_model) habit.gpu_models.clear();
  return habit;
}

}  // namespace plimsoll
