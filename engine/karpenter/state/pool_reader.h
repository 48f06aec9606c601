#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <plimsoll/cloud/cloud.h>
#include <plimsoll/engine/karpenter/input/type_source.h>
#include <plimsoll/engine/karpenter/pods/pod_reader.h>
#include <plimsoll/engine/karpenter/state/pool.h>

namespace plimsoll::karpenter {

// Keeps the Pools up to date. It builds them again only when something that they depend on changes.
class PoolReader {
 public:
  // Make it before any change to the cluster. The arguments must outlive it.
  PoolReader(Snapshot& snapshot, const Cloud& cloud, RequirementTable& table, const Keys& keys,
             const Options& options, PodReader& pods);

  // `avoided` selects offerings that Karpenter holds to be unavailable. Throws InputError.
  std::shared_ptr<const Pools> Read(std::span<const Selector> avoided = {});

 private:
  struct Sources {
    bool operator==(const Sources&) const = default;

    std::uint64_t object_version = 0;
    std::vector<CohortId> daemon_pods;  // Of each DaemonSet; none if it has no pod.
    std::vector<Selector> unavailable;
    std::vector<NodeGroupId> sold_out;
  };

  struct Reading {
    Sources sources;
    std::shared_ptr<const Pools> pools;  // Null if nothing has been read.
  };

  Sources CurrentSources(std::span<const Selector> avoided);
  std::vector<Daemon> ReadDaemons();
  std::optional<Pool> ReadPool(const Object& object);
  std::shared_ptr<const InstanceTypes> TypesFor(const NodePool& pool, const Object* node_class);
  void OverlayTypes(std::span<Pool> pools);
  void WithdrawOfferings(Pool& pool);

  Snapshot& snapshot_;
  Dictionary& dictionary_;
  const Cloud& cloud_;
  RequirementTable& table_;
  const Keys& keys_;
  const Options& options_;
  PodReader& pods_;
  TypeSource type_source_;
  // The reading before is kept too, because a what-if that is reverted brings its sources back.
  Reading last_;
  Reading before_last_;
  // By the class's kind and contents. Many classes differ only in what Plimsoll does not keep.
  std::map<std::pair<Kind, std::string>, std::shared_ptr<const InstanceTypes>> types_by_class_;
  std::uint64_t types_version_ = 0;
};

}  // namespace plimsoll::karpenter
