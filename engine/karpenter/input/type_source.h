#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/engine/karpenter/input/providers.h>
#include <plimsoll/engine/karpenter/instance_types/instance_types.h>
#include <plimsoll/engine/karpenter/options.h>
#include <plimsoll/proto/karpenter.pb.h>

namespace plimsoll::karpenter {

// Works out the instance types that a provider offers. They are the InstanceType objects, if the
// input has any. Otherwise they are the catalog's, and those of the cluster's nodes.
class TypeSource {
 public:
  // Make it before any change to the cluster. The arguments must outlive it.
  TypeSource(Snapshot& snapshot, RequirementTable& table, const Keys& keys, const Options& options);

  // `node_class` is null if the input lacks it. Throws InputError.
  TypeList ListFor(const Provider& provider, const Object* node_class);

 private:
  // The zones in which the class launches nodes, as markets without a capacity type.
  std::vector<OfferingKey> ZonesOf(const kube::NodeClass& node_class);
  TypeDescription FromObject(const kube::InstanceType& source);
  void AddFromCatalog(const Provider& provider, const kube::NodeClass& node_class, TypeList& list);
  void AddFromNodes(const Provider& provider, const kube::NodeClass& node_class, TypeList& list);
  Requirements LabelsOf(const InstanceType& type, const Provider& provider,
                        std::string_view image_family, TypeList& list);
  std::optional<std::int64_t> KnownMemoryOf(Symbol type, const kube::NodeClass& node_class) const;

  Snapshot& snapshot_;
  Dictionary& dictionary_;
  RequirementTable& table_;
  const Keys& keys_;
  const Options& options_;
  Rates list_rates_;  // Karpenter decides by list prices, whatever discount its user has.
  // What the nodes and NodeClaims showed at the start, since they may all go.
  std::map<Symbol, Node> nodes_by_type_;
  std::set<Symbol> spot_types_;
  std::map<Symbol, Symbol> zone_ids_;
  std::map<std::pair<Symbol, std::string>, std::int64_t> memory_by_type_and_image_;
  Symbol region_;
};

}  // namespace plimsoll::karpenter
