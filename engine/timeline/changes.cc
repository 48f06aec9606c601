#include <plimsoll/engine/timeline/changes.h>
#include <plimsoll/engine/timeline/changes/each_change.h>

namespace plimsoll {
namespace {

void Dispatch(const LoadedChange& loaded, ControlPlane& plane, NodeChanges& nodes) {
  const auto& [type, argument, text] = loaded.change;
  const std::string& default_namespace = loaded.default_namespace;
  Snapshot& snapshot = plane.snapshot();
  switch (type) {
    using enum Change::Type;
    case kApply:
      ApplyManifests(plane.controllers(), loaded.manifests);
      break;
    case kDelete:
      if (const ObjectKey key = ParseObjectKey(snapshot.dictionary(), argument, default_namespace);
          key.kind == Kind::kNodeGroup) {
        nodes.DeleteGroup(FindGroup(snapshot, snapshot.dictionary()[key.name]));
      } else {
        DeleteObject(plane, argument, default_namespace);
      }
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
    case kDrain:
      nodes.Drain(nodes.Find(argument).nodes);
      break;
    case kFail:
      nodes.Fail(nodes.Find(argument));
      break;
    case kReclaim:
      for (const NodeId node : nodes.Find(argument).nodes)
        plane.RemoveNode(node, Ledger::kNodeReclaimed);
      break;
    case kStockOut:
      nodes.StockOut(FindGroup(snapshot, argument));
      break;
  }
}

class ChangesAtOnce final : public NodeChanges {
 public:
  explicit ChangesAtOnce(Planner& planner) : planner_(planner) {}

  NodeTargets Find(std::string_view nodes) override {
    return FindNodes(planner_.snapshot(), nodes);
  }
  void Drain(const std::vector<NodeId>& nodes) override { DrainNodes(planner_, nodes); }
  void Fail(const NodeTargets& targets) override { FailNodes(planner_, targets); }
  void StockOut(NodeGroupId group) override { planner_.cloud().StockOut(group); }
  void DeleteGroup(NodeGroupId group) override { DeleteNodeGroup(planner_, group); }

 private:
  Planner& planner_;
};

}  // namespace

void MakeChange(const LoadedChange& change, ControlPlane& plane, NodeChanges& nodes) try {
  Dispatch(change, plane, nodes);
  plane.controllers().CheckPodLimit();
} catch (InputError& error) {
  if (error.file().empty()) error.InObject(Spelling(change.change));
  throw;
}

void MakeChange(const LoadedChange& change, Planner& planner) {
  const Change::Type type = change.change.type;
  if (type == Change::Type::kDrain || type == Change::Type::kFail ||
      type == Change::Type::kReclaim) {
    planner.SettleEarlierChanges();
  }
  ChangesAtOnce nodes(planner);
  MakeChange(change, planner, nodes);
  if (type < Change::Type::kDrain) planner.NoteChangeToWorkloads();
}

}  // namespace plimsoll
