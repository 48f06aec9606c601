#include <algorithm>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/readable_amounts.h>
#include <plimsoll/engine/autoscaling/scale_up_text.h>
#include <plimsoll/engine/autoscaling/template_blind_spots.h>
#include <plimsoll/predicates/filter_status_text.h>

namespace plimsoll {
namespace {

// "a new m6i.large of general". Without `names_group`, groups that fail alike get the same words.
std::string NewNodeText(const Snapshot& snapshot, const PoolVerdict& verdict, bool names_group) {
  const Symbol type = InstanceTypeOf(snapshot.dictionary(), verdict.node);
  return fmt::format("a new {}{}", type ? snapshot.dictionary()[type] : "node",
                     names_group ? " of " + snapshot.group(verdict.group).name : "");
}

// A verdict shows one of the group's zones, so it names the others if a volume is what is at fault.
std::string ZonesText(const Snapshot& snapshot, const PoolVerdict& verdict) {
  const NodeGroup& group = snapshot.group(verdict.group);
  const auto& obstacles = verdict.status.obstacles;
  if (group.zones.size() < 2 ||
      std::ranges::count(obstacles, Cause::Type::kVolumeTopology, &Obstacle::type) == 0) {
    return "";
  }
  std::vector<std::string> zones;
  zones.reserve(group.zones.size());
  for (const Symbol zone : group.zones) zones.emplace_back(snapshot.dictionary()[zone]);
  std::ranges::sort(zones);
  return fmt::format(" ({} spans {})", group.name, ListOf(zones));
}

// Finds a resource of which `spec.template` offers enough but the group's real nodes do not, and
// sets `promised` to the template's amount. Returns null if there is no such resource.
const Shortfall* TemplateGap(const Snapshot& snapshot, const PoolVerdict& verdict,
                             std::int64_t& promised) {
  const std::optional<Node>& template_node = snapshot.group(verdict.group).template_node;
  if (!template_node) return nullptr;
  for (const Shortfall& each : verdict.status.shortfalls) {
    promised = AmountOf(snapshot.dictionary()[template_node->allocatable], each.resource);
    if (promised >= each.needed + each.requested) return &each;
  }
  return nullptr;
}

bool WouldFit(const PoolVerdict& verdict) {
  return verdict.status.empty() && verdict.skipped.type != SkipReason::Type::kNoTemplate &&
         verdict.node.group;
}

// The verdict that best explains why no group fits the pod; null if every group is closed.
const PoolVerdict* NearestVerdict(const Snapshot& snapshot, std::span<const PoolVerdict> verdicts) {
  const auto any_suits = [&](bool closed) {
    return std::ranges::any_of(verdicts, [&](const PoolVerdict& each) {
      return snapshot.group(each.group).closed == closed && each.node.group && each.status.Suits();
    });
  };
  // If the changes delete the only groups that suit the pod, a group that they apply was meant to
  // take their place.
  const bool is_displaced = any_suits(/*closed=*/true) && !any_suits(/*closed=*/false);
  const auto rank = [&](const PoolVerdict& each) {
    const bool is_applied = snapshot.group(each.group).applied;
    return std::tuple(each.status.empty(), is_displaced && !is_applied, each.status.distance,
                      !is_applied);
  };
  const PoolVerdict* nearest = nullptr;
  for (const PoolVerdict& each : verdicts) {
    if (snapshot.group(each.group).closed) continue;
    if (nearest == nullptr || rank(each) < rank(*nearest)) nearest = &each;
  }
  return nearest;
}

// If the pod's node selector rules out some groups, names those that it allows. That explains why
// the nearest group is one whose taint the pod does not tolerate.
std::string SelectedGroupsText(const Snapshot& snapshot, std::span<const PoolVerdict> verdicts) {
  std::vector<std::string> selected;
  bool rules_out_some = false;
  for (const PoolVerdict& each : verdicts) {
    const NodeGroup& group = snapshot.group(each.group);
    if (group.closed || !each.node.group) continue;
    rules_out_some = rules_out_some || each.status.requirement;
    if (!each.status.requirement) selected.push_back(group.name);
  }
  return rules_out_some ? "; its node selector allows only " + ListOf(selected, 3) : "";
}

}  // namespace

std::string SkipText(const NodeGroup& group, SkipReason skipped) {
  switch (skipped.type) {
    using enum SkipReason::Type;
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
    case kNodeLimit:
    case kCpuLimit:
    case kMemoryLimit:
    case kOtherLimit:
      return fmt::format("is held back by the maximum of {} in {}", WithCommas(skipped.most),
                         skipped.flag);
    case kNone:
      break;
  }
  return "";
}

std::string VerdictText(const Snapshot& snapshot, const PoolVerdict& verdict, bool names_group) {
  if (!verdict.text.empty()) return verdict.text;
  if (!verdict.status.empty()) {
    std::string text =
        FilterStatusText(snapshot.dictionary(), verdict.status,
                         NewNodeText(snapshot, verdict, names_group), "for DaemonSets");
    if (names_group) text += ZonesText(snapshot, verdict);
    std::int64_t promised = 0;
    if (const Shortfall* gap = TemplateGap(snapshot, verdict, promised)) {
      text += ", though its template says " +
              AmountText(snapshot.dictionary(), {gap->resource, promised});
    }
    return text + BlindSpotText(snapshot, verdict);
  }
  return verdict.skipped ? SkipText(snapshot.group(verdict.group), verdict.skipped)
                         : "a new node would fit it";
}

std::vector<std::string> VerdictTexts(const Snapshot& snapshot,
                                      std::span<const PoolVerdict> verdicts) {
  std::vector<std::pair<std::string, std::vector<std::string>>> groups_by_text;
  for (const PoolVerdict& verdict : verdicts) {
    if (snapshot.group(verdict.group).closed) continue;
    std::string text = VerdictText(snapshot, verdict, /*names_group=*/false);
    auto same =
        std::ranges::find_if(groups_by_text, [&](const auto& each) { return each.first == text; });
    if (same == groups_by_text.end()) same = groups_by_text.insert(same, {std::move(text), {}});
    same->second.push_back(snapshot.group(verdict.group).name);
  }
  std::vector<std::string> texts;
  texts.reserve(groups_by_text.size());
  for (const auto& [text, groups] : groups_by_text) {
    texts.push_back(fmt::format("{}: {}", fmt::join(groups, ", "), text));
  }
  return texts;
}

void WarnOfTemplateGaps(Snapshot& snapshot, std::span<const PoolVerdict> verdicts) {
  for (const PoolVerdict& verdict : verdicts) {
    std::int64_t promised = 0;
    const Shortfall* gap = TemplateGap(snapshot, verdict, promised);
    if (gap == nullptr) continue;
    snapshot.notes().Warn(fmt::format(
        "The template of {} offers {} {}, but its nodes boot with {}. Some pods fit the template "
        "but not a real node, so the autoscaler adds a useless node for them whenever it uses the "
        "template.",
        snapshot.group(verdict.group).name, QuantityOf({gap->resource, promised}).ToString(),
        snapshot.dictionary()[gap->resource],
        QuantityOf({gap->resource, gap->allocatable}).ToString()));
  }
}

std::string HeldBackText(const Snapshot& snapshot, std::span<const PoolVerdict> verdicts) {
  std::vector<std::string> texts;
  for (const PoolVerdict& verdict : verdicts) {
    const NodeGroup& group = snapshot.group(verdict.group);
    if (WouldFit(verdict) && verdict.skipped && !group.closed)
      texts.push_back(group.name + " " + VerdictText(snapshot, verdict));
  }
  return ListOf(texts, 3);
}

std::string BestVerdictText(const Snapshot& snapshot, std::span<const PoolVerdict> verdicts) {
  std::vector<std::string> able;
  for (const PoolVerdict& verdict : verdicts) {
    if (WouldFit(verdict) && !verdict.skipped) able.push_back(snapshot.group(verdict.group).name);
  }
  if (!able.empty()) return "fits a new node of " + ListOf(able, 3);
  if (const std::string held_back = HeldBackText(snapshot, verdicts); !held_back.empty())
    return "fits a new node, but " + held_back;
  const PoolVerdict* nearest = NearestVerdict(snapshot, verdicts);
  if (nearest == nullptr) return "there is no node group to grow";
  const std::string text = VerdictText(snapshot, *nearest);
  if (nearest->status.empty()) return snapshot.group(nearest->group).name + " " + text;
  const bool is_only_tainted = nearest->status.taint && !nearest->status.requirement;
  return is_only_tainted ? text + SelectedGroupsText(snapshot, verdicts) : text;
}

}  // namespace plimsoll
