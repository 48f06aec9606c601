#include <fmt/format.h>

#include <plimsoll/api/internal/reasons.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/readable_amounts.h>
#include <plimsoll/processors/podlist/filter_out_expendable.h>

namespace plimsoll {
namespace {

// `others` says who has what is already requested: "in use", "for DaemonSets".
std::string ShortfallText(const Dictionary& dictionary, const Shortfall& shortfall,
                          std::string_view node, std::string_view others) {
  const auto& [resource, needed, allocatable, requested] = shortfall;
  if (resource == kPodSlots)
    return fmt::format("{} has all of its {} taken", node, Counted(allocatable, "pod slot"));
  const std::string need = AmountWithName(dictionary, {resource, needed});
  if (allocatable == 0) return fmt::format("needs {}; {} has none", need, node);
  const std::string less =
      requested == 0
          ? ""
          : fmt::format(", less {} {}", AmountText(dictionary, {resource, requested}), others);
  return fmt::format("needs {}; {} offers {}{}", need, node,
                     AmountText(dictionary, {resource, allocatable}), less);
}

std::string MisfitText(const Dictionary& dictionary, const Misfit& misfit, std::string_view node,
                       std::string_view others) {
  if (misfit.plugin.empty()) return misfit.empty() ? "" : misfit.reasons.front();
  std::vector<std::string> parts;
  for (const Shortfall& each : misfit.shortfalls) {
    parts.push_back(ShortfallText(dictionary, each, parts.empty() ? node : "it", others));
  }
  if (!parts.empty()) return fmt::format("{}", fmt::join(parts, "; also "));
  if (!misfit.detail.empty()) {
    return misfit.plugin == "TaintToleration"
               ? fmt::format("does not tolerate {}, which {} has", misfit.detail, node)
               : fmt::format("needs {}, which {} does not match", misfit.detail, node);
  }
  return fmt::format("on {}, {}", node, fmt::join(misfit.reasons, ", "));
}

std::string NewNodeText(const Snapshot& snapshot, const Prospect& prospect) {
  const Dictionary& dictionary = snapshot.dictionary();
  const Symbol type = InstanceTypeOf(dictionary, prospect.node);
  const Symbol zone = ZoneOf(dictionary, prospect.node);
  const std::string_view plugin = prospect.misfit.plugin;
  const bool zone_matters = zone && (plugin.starts_with("Volume") ||
                                     plugin == "PodTopologySpread" || plugin == "InterPodAffinity");
  return fmt::format(
      "a new {}{}",
      type ? std::string(dictionary[type]) : snapshot.group(prospect.group).name + " node",
      zone_matters ? fmt::format(" in {}", dictionary[zone]) : "");
}

// The shortfall that the group's nodes have and its `spec.template` has not; null if there is none.
const Shortfall* BrokenPromise(const Snapshot& snapshot, const Prospect& prospect,
                               std::int64_t& promised) {
  const std::optional<Node>& belief = snapshot.group(prospect.group).belief;
  if (!belief) return nullptr;
  for (const Shortfall& each : prospect.misfit.shortfalls) {
    promised = AmountOf(snapshot.dictionary()[belief->allocatable], each.resource);
    if (promised >= each.needed + each.requested) return &each;
  }
  return nullptr;
}

bool WouldFit(const Prospect& prospect) {
  return prospect.misfit.empty() && prospect.obstacle.type != Obstacle::Type::kNoTemplate &&
         prospect.node.group;
}

}  // namespace

std::string MisfitOnNodeText(const Snapshot& snapshot, NodeId node, const Misfit& misfit) {
  return MisfitText(snapshot.dictionary(), misfit, snapshot.cluster().NameOf(node), "in use");
}

std::string ObstacleText(const NodeGroup& group, Obstacle obstacle) {
  switch (obstacle.type) {
    using enum Obstacle::Type;
    case kNoTemplate:
      return "has no usable node and no spec.template to say what a new one is like";
    case kAtMaximum:
      return fmt::format("is at its {}maximum of {}", group.max_is_assumed ? "assumed " : "",
                         WithCommas(group.max_size));
    case kUnhealthy:
      return "has too many unready nodes to grow";
    case kClusterUnhealthy:
      return "cannot grow while so many of the cluster's nodes are unready";
    case kCannotBoot:
      return "cannot boot a node";
    case kLimit:
      return fmt::format("is held back by {}", obstacle.flag);
    case kNone:
      break;
  }
  return "";
}

std::string ProspectText(const Snapshot& snapshot, const Prospect& prospect) {
  if (!prospect.misfit.empty()) {
    std::string text = MisfitText(snapshot.dictionary(), prospect.misfit,
                                  NewNodeText(snapshot, prospect), "for DaemonSets");
    std::int64_t promised = 0;
    if (const Shortfall* gap = BrokenPromise(snapshot, prospect, promised)) {
      text += ", though its template says " +
              AmountText(snapshot.dictionary(), {gap->resource, promised});
    }
    return text;
  }
  return prospect.obstacle ? ObstacleText(snapshot.group(prospect.group), prospect.obstacle)
                           : "a new node would fit it";
}

std::vector<std::string> ProspectTexts(const Snapshot& snapshot,
                                       std::span<const Prospect> prospects) {
  std::vector<std::pair<std::string, std::vector<std::string>>> groups_by_text;
  for (const Prospect& prospect : prospects) {
    std::string text = ProspectText(snapshot, prospect);
    auto same =
        std::ranges::find_if(groups_by_text, [&](const auto& each) { return each.first == text; });
    if (same == groups_by_text.end()) same = groups_by_text.insert(same, {std::move(text), {}});
    same->second.push_back(snapshot.group(prospect.group).name);
  }
  std::vector<std::string> texts;
  texts.reserve(groups_by_text.size());
  for (const auto& [text, groups] : groups_by_text) {
    texts.push_back(fmt::format("{}: {}", fmt::join(groups, ", "), text));
  }
  return texts;
}

void WarnOfBrokenPromises(Snapshot& snapshot, std::span<const Prospect> prospects) {
  for (const Prospect& prospect : prospects) {
    std::int64_t promised = 0;
    const Shortfall* gap = BrokenPromise(snapshot, prospect, promised);
    if (gap == nullptr) continue;
    snapshot.notes().Warn(fmt::format(
        "The template of {} offers {} {}, but its nodes boot with {}. Pods fall into the gap: the "
        "autoscaler adds a node for them whenever it has forgotten the real size.",
        snapshot.group(prospect.group).name, QuantityOf({gap->resource, promised}).ToString(),
        snapshot.dictionary()[gap->resource],
        QuantityOf({gap->resource, gap->allocatable}).ToString()));
  }
}

std::string WhyOverlooked(const Snapshot& snapshot, PodId pod, const AutoscalerOptions& options) {
  const Shape& shape = snapshot.shape(pod);
  const std::string_view scheduler = snapshot.dictionary()[shape.scheduler_name];
  if (shape.gated) return "waits for its scheduling gates to be lifted";
  if (snapshot.pod(pod).IsTerminating()) return "is being deleted";
  if (snapshot.cohort(pod).is_daemon) return "belongs to one node, so a new one cannot help";
  if (IsExpendable(shape, options.expendable_pods_priority_cutoff)) {
    return fmt::format("has priority {}, and pods below {} cause no scale-up", shape.priority,
                       options.expendable_pods_priority_cutoff);
  }
  if (!options.allowed_scheduler_names.empty() &&
      std::ranges::count(options.allowed_scheduler_names, scheduler) == 0) {
    return fmt::format("has the scheduler {}, which --allowed-scheduler-names leaves out",
                       scheduler);
  }
  return "";
}

std::string BestProspectText(const Snapshot& snapshot, std::span<const Prospect> prospects) {
  if (prospects.empty()) return "there is no node group to grow";
  std::vector<std::string> able;
  std::vector<std::string> held_back;
  const Prospect* nearest = nullptr;
  for (const Prospect& prospect : prospects) {
    const NodeGroup& group = snapshot.group(prospect.group);
    if (!WouldFit(prospect)) {
      const auto distance = [](const Prospect& each) {
        return each.misfit.empty() ? 1e9 : each.misfit.distance;
      };
      if (nearest == nullptr || distance(prospect) < distance(*nearest)) nearest = &prospect;
    } else if (prospect.obstacle) {
      held_back.push_back(group.name + " " + ObstacleText(group, prospect.obstacle));
    } else {
      able.push_back(group.name);
    }
  }
  if (!able.empty()) return "fits a new node of " + ListOf(able, 3);
  if (!held_back.empty()) return "fits a new node, but " + ListOf(held_back, 3);
  const std::string text = ProspectText(snapshot, *nearest);
  return nearest->misfit.empty() ? snapshot.group(nearest->group).name + " " + text : text;
}

}  // namespace plimsoll
