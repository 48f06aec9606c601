#include <plimsoll/engine/timeline/changes.h>
#include <plimsoll/engine/timeline/changes/each_change.h>
#include <plimsoll/engine/timeline/targets.h>

namespace plimsoll {
namespace {

void Dispatch(const LoadedChange& loaded, Planner& planner) {
  const auto& [type, argument] = loaded.change;
  const std::string& default_namespace = loaded.default_namespace;
  switch (type) {
    using enum Change::Type;
    case kApply:
      ApplyManifests(planner.controllers(), loaded.manifests);
      break;
    case kDelete:
      DeleteObject(planner, argument, default_namespace);
      break;
    case kScale:
      ScaleWorkloads(planner, argument, default_namespace);
      break;
    case kRequests:
      ChangeRequests(planner, argument, default_namespace);
      break;
    case kRestart:
      RestartWorkloads(planner, argument, default_namespace);
      break;
    case kDrain:
      DrainNodes(planner, FindNodes(planner.snapshot(), argument).nodes);
      break;
    case kFail:
      FailNodes(planner, FindNodes(planner.snapshot(), argument));
      break;
    case kReclaim:
      for (const NodeId node : FindNodes(planner.snapshot(), argument).nodes) {
        planner.RemoveNode(node, Ledger::kNodeReclaimed);
      }
      break;
    case kStockOut:
      planner.cloud().StockOut(FindGroup(planner.snapshot(), argument));
      break;
  }
}

}  // namespace

void MakeChange(const LoadedChange& change, Planner& planner) {
  const Change::Type type = change.change.type;
  if (type == Change::Type::kDrain || type == Change::Type::kFail ||
      type == Change::Type::kReclaim) {
    planner.SettleEarlierChanges();
  }
  try {
    Dispatch(change, planner);
    planner.controllers().CheckPodLimit();
  } catch (InputError& error) {
    if (error.file().empty()) error.InObject(Spelling(change.change));
    throw;
  }
  if (type < Change::Type::kDrain) planner.NoteChangeToWorkloads();
}

}  // namespace plimsoll
