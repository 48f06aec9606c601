#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/selector_text.h>
#include <plimsoll/engine/simulation/changes/changes.h>
#include <plimsoll/engine/simulation/changes/each_change.h>
#include <plimsoll/engine/simulation/changes/targets.h>

namespace plimsoll {
namespace {

decltype(auto) WithinChange(const Change& change, auto work) {
  try {
    return work();
  } catch (InputError& error) {
    if (error.file().empty()) error.InObject(Spelling(change));
    throw;
  }
}

// In a simulation nodes come and go, so it is no error if none matches at the moment.
NodeTargets FindTargets(ControlPlane& plane, std::string_view text) {
  if (!plane.has_clock()) return FindNodes(plane.snapshot(), text);
  NodeTargets targets = FindNodesIfAny(plane.snapshot(), text);
  if (targets.nodes.empty())
    plane.snapshot().notes().Warn(
        fmt::format("An event names {}, but no node matches at that time.", text));
  return targets;
}

// Keeps the groups from booting nodes. The result also ends `other`, if there is one.
EndOfChange StockOutAll(ControlPlane& plane, const std::vector<NodeGroupId>& groups,
                        EndOfChange other = nullptr) {
  std::vector<EndOfChange> ends;
  if (other) ends.push_back(std::move(other));
  for (const NodeGroupId group : groups) ends.push_back(StockOut(plane, group));
  return [ends = std::move(ends)] {
    for (const EndOfChange& end : ends) end();
  };
}

// `text` names node groups or NodePools, or else selects the nodes that can no longer be launched.
EndOfChange SellOut(ControlPlane& plane, std::string_view text) {
  Snapshot& snapshot = plane.snapshot();
  if (!IsSelector(text) ||
      std::ranges::count(snapshot.cluster().groups, text, &NodeGroup::name) > 0)
    return StockOutAll(plane, FindGroups(snapshot, text));

  const Outage outage = Outage::OfOfferings(ParseSelector(text, snapshot.dictionary()));
  for (const Requirement& each : outage.offerings.value().requirements) {
    const auto has_label = [&](const Node& node) {
      return static_cast<bool>(LabelOf(snapshot.dictionary(), node, each.key));
    };
    if (!snapshot.nodes().empty() && std::ranges::none_of(snapshot.cluster().nodes, has_label))
      snapshot.notes().Warn(fmt::format("--stock-out selects by {}, which no node has as a label.",
                                        snapshot.dictionary()[each.key]));
  }
  plane.cloud().BeginOutage(outage);
  return [&plane, outage] { plane.cloud().EndOutage(outage); };
}

EndOfChange Dispatch(const LoadedChange& loaded, ControlPlane& plane) {
  const auto& [type, argument, text] = loaded.change;
  const std::string& default_namespace = loaded.default_namespace;
  switch (type) {
    using enum Change::Type;
    case kApply:
      ApplyManifests(plane.controllers(), loaded.manifests, plane.kubernetes_rules());
      break;
    case kDelete:
      DeleteObject(plane, argument, default_namespace);
      break;
    case kScale:
      ScaleWorkloads(plane, argument, default_namespace);
      break;
    case kRequests:
      ChangeRequests(plane, argument, default_namespace);
      break;
    case kRestart:
      RestartWorkloads(plane, argument, default_namespace);
      break;
    case kReclaim:
      ReclaimNodes(plane, FindTargets(plane, argument).nodes);
      break;
    case kUpgrade:
      UpgradeGroups(plane, argument);
      break;
    case kDrain:
      return DrainNodes(plane, FindTargets(plane, argument).nodes);
    case kFail: {
      const NodeTargets targets = FindTargets(plane, argument);
      return StockOutAll(plane, targets.groups, FailNodes(plane, targets));
    }
    case kStockOut:
      return SellOut(plane, argument);
  }
  return nullptr;
}

}  // namespace

EndOfChange MakeChange(const LoadedChange& change, ControlPlane& plane) {
  return WithinChange(change.change, [&] {
    EndOfChange end = Dispatch(change, plane);
    plane.controllers().CheckPodLimit();
    return end;
  });
}

bool HitsNodes(const LoadedChange& change, Dictionary& dictionary) {
  using enum Change::Type;
  const auto& [type, argument, text] = change.change;
  if (type != kDelete)
    return type == kDrain || type == kFail || type == kReclaim || type == kUpgrade;

  if (IsSelector(argument)) return false;
  const ObjectKey key = WithinChange(change.change, [&] {
    return ParseObjectKey(dictionary, change.change.argument, change.default_namespace);
  });
  return key.kind == Kind::kNodeGroup || key.kind == Kind::kNode;
}

}  // namespace plimsoll
