#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/engine/deschedule/arguments.h>
#include <plimsoll/engine/deschedule/cycle.h>

// What LowNodeUtilization and HighNodeUtilization share: both move pods off some nodes, the
// sources, for as long as others, the destinations, have room in total.
namespace plimsoll::deschedule {

// These throw InputError for what the real plugins refuse.
void CheckThresholds(std::string_view field, const Repeated<kube::Percentage>& thresholds);
Scope EvictableNamespaces(const kube::Selection& namespaces, Dictionary& dictionary);

// The percentages of one resource between which a node is left alone.
struct Band {
  std::string_view name;
  ResourceId resource;  // None if nothing in the cluster has it.
  double lower = 0;
  double upper = 0;
};

// How full the nodes are, by their pods' requests.
class Utilization {
 public:
  explicit Utilization(Cycle& cycle) : cycle_(cycle) {}

  void AddBand(std::string_view name, double lower, double upper);
  const std::vector<Band>& bands() const { return bands_; }

  // Over the nodes that list the resource.
  double MeanPercent(std::string_view name) const;
  double Percent(NodeId node, ResourceId resource) const;
  bool IsUnder(NodeId node) const;
  // The first band that the node is above; null if there is none.
  const Band* Exceeded(NodeId node) const;

  struct Move {
    std::vector<NodeId> sources;
    std::vector<NodeId> destinations;
    // If so, the fullest source comes first, and each is left alone once it is within its bands.
    // If not, the emptiest comes first.
    bool relieves = false;
    std::optional<std::int64_t> most_per_node;
    std::function<bool(PodId)> may_take;
    std::function<std::string(NodeId source)> reason;
  };
  void Evict(Move move);

 private:
  // One amount for each of `Tracked()`.
  using Load = std::vector<std::int64_t>;

  std::int64_t Size(NodeId node, ResourceId resource) const;
  std::vector<ResourceId> Tracked() const;
  Load UsageOf(NodeId node) const;
  Load CapOf(NodeId node) const;
  Load RoomOn(const std::vector<NodeId>& nodes) const;
  void EvictFrom(NodeId source, const Move& move, const std::vector<TaintsId>& taints, Load& room);

  Cycle& cycle_;
  std::vector<Band> bands_;
};

}  // namespace plimsoll::deschedule
