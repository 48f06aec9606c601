#include <algorithm>

#include <re2/re2.h>

#include <plimsoll/analysis/optimize/allowed_types.h>
#include <plimsoll/analysis/optimize/shortlist.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cloud/prices.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/workloads.h>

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

bool IsArm(const Cluster& cluster, const Node& node) {
  return ArchitectureOf(cluster, node) == "arm64";
}

std::string FamilyOf(const InstanceType& type) {
  return type.family.empty() ? type.name.substr(0, type.name.find_first_of(".-")) : type.family;
}

bool HasOtherAccelerators(const InstanceType& type) {
  // Most price lists have no such column, so the name counts too.
  static const RE2 kNames(R"((inf|trn|vt|f|dl)\d[a-z]*\..*|(ct|tpu)\d.*|standard_n[pm]\d.*)");
  const auto count = type.details.find("accelerators");
  return (count != type.details.end() && ParseNumber(count->second) > 0) ||
         (type.gpus == 0 && RE2::FullMatch(Lowercase(type.name), kNames));
}

std::string GpuModelOf(const InstanceType& type) {
  return Lowercase(type.gpu_model.empty() ? FamilyOf(type) : type.gpu_model);
}

std::string GpuModelOf(const Cluster& cluster, const Node& node) {
  if (const InstanceType* type = CatalogTypeOf(cluster, node))
    return type->gpus > 0 ? GpuModelOf(*type) : "";
  // A GPU label puts the maker and the brand before the model, as in nvidia-tesla-t4.
  std::string model = Lowercase(cluster.dictionary[GpuTypeOf(cluster.dictionary, node.labels)]);
  for (const std::string_view prefix : {"nvidia-", "tesla-"}) {
    if (model.starts_with(prefix)) model.erase(0, prefix.size());
  }
  return model;
}

bool AllowedTypes::Allows(const InstanceType& type, bool as_spot) const {
  return (as_spot ? spot : on_demand) &&
         (architectures.empty() || architectures.contains(type.arch)) &&
         (gpu_models.empty() || gpu_models.contains(GpuModelOf(type))) &&
         (accelerators || !HasOtherAccelerators(type));
}

AllowedTypesIndex::AllowedTypesIndex(const Snapshot& snapshot, const Cluster& origin,
                                     const OptimizeQuestion& question)
    : snapshot_(snapshot), question_(question) {
  names_accelerators_ =
      std::ranges::any_of(snapshot.cluster().catalog->types(), [&](const auto& type) {
        return IsAskedForByName(type, question) && HasOtherAccelerators(type);
      });
  for (const PodId id : origin.pods.ids()) {
    const Pod& pod = origin.pods[id];
    if (!pod.node) continue;
    const Node& node = origin.nodes[pod.node];
    AllowedTypes& allowed = by_owner_[OwnerNameOf(origin, id)];
    allowed.architectures.insert(ArchitectureOf(origin, node));
    if (origin.dictionary[pod.cohort].containers_request_gpus) {
      if (const std::string model = GpuModelOf(origin, node); !model.empty())
        allowed.gpu_models.insert(model);
    }
    (IsSpot(origin, node) ? allowed.spot : allowed.on_demand) = true;
  }
  for (const NodeId node : snapshot.nodes()) {
    if (IsSpot(snapshot.cluster(), snapshot.node(node))) continue;
    for (const PodId pod : snapshot.PodsOn(node)) on_demand_.Insert(pod);
  }
}

AllowedTypes AllowedTypesIndex::Of(PodId pod) const {
  const auto known = by_owner_.find(OwnerNameOf(snapshot_.cluster(), pod));
  AllowedTypes allowed =
      known != by_owner_.end()
          ? known->second
          : AllowedTypes{.architectures = {InstanceType().arch}, .on_demand = true};
  if (allowed.on_demand && on_demand_.Contains(pod)) allowed.spot = false;
  if (question_.allow_spot) allowed.spot = allowed.on_demand = true;
  if (question_.allow_any_architecture) allowed.architectures.clear();
  if (question_.allow_any_gpu_model) allowed.gpu_models.clear();
  allowed.accelerators =
      names_accelerators_ || std::ranges::any_of(snapshot_.shape(pod).requests, [&](Amount each) {
        return snapshot_.dictionary()[each.resource].starts_with("aws.amazon.com/neuron");
      });
  return allowed;
}

}  // namespace plimsoll
