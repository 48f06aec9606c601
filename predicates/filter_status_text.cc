#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/deferred_resize.h>
#include <plimsoll/cluster/readable_amounts.h>
#include <plimsoll/predicates/filter_status_text.h>

namespace plimsoll {
namespace {

std::string ShortfallText(const Dictionary& dictionary, const Shortfall& shortfall,
                          std::string_view node, std::string_view others) {
  const auto& [resource, needed, allocatable, requested] = shortfall;
  if (resource == kPodSlots && allocatable == 0)
    return fmt::format("needs a pod slot; {} can start no pod", node);
  if (resource == kPodSlots)
    return fmt::format("needs a pod slot; {} has all of its {} taken", node,
                       WithCommas(allocatable));
  const std::string need = AmountWithName(dictionary, {resource, needed});
  if (allocatable == 0) return fmt::format("needs {}; {} has none", need, node);
  const std::string less = requested == 0
                               ? ""
                               : fmt::format(", of which {} is {}",
                                             AmountText(dictionary, {resource, requested}), others);
  return fmt::format("needs {}; {} offers {}{}", need, node,
                     AmountText(dictionary, {resource, allocatable}), less);
}

}  // namespace

std::string FilterStatusText(const Dictionary& dictionary, const FilterStatus& status,
                             std::string_view node, std::string_view others) {
  std::vector<std::string> parts;
  for (const auto& [need, fact, link, type] : status.obstacles) {
    parts.push_back(fact.empty() ? need : fmt::format("{}, {} {} {}", need, link, node, fact));
    if (!fact.empty()) node = "that node";
  }
  for (const Shortfall& each : status.shortfalls)
    parts.push_back(ShortfallText(dictionary, each, std::exchange(node, "it"), others));
  return fmt::to_string(fmt::join(parts, "; also "));
}

std::string FilterStatusText(const Snapshot& snapshot, NodeId node, const FilterStatus& status) {
  const std::string name = node ? snapshot.cluster().NameOf(node) : "";
  std::string text = FilterStatusText(snapshot.dictionary(), status, name, "in use");
  if (status.shortfalls.empty()) return text;
  std::vector<std::string> resizing;
  for (const PodId pod : snapshot.PodsOn(node)) {
    if (HasDeferredResize(snapshot.dictionary(), snapshot.pod(pod).cohort))
      resizing.push_back(snapshot.cluster().NameOf(pod));
  }
  if (!resizing.empty()) text += ", which counts the deferred resize of " + ListOf(resizing, 3);
  return text;
}

}  // namespace plimsoll
