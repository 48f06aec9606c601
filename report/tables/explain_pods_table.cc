#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/text.h>
#include <plimsoll/report/tables.h>
#include <plimsoll/report/tables/cells.h>

namespace plimsoll {
namespace {

using ExplainedPod = results::ExplainPods::Pod;

std::string PodsHeadline(const results::ExplainPods& explanation) {
  int pending = 0;
  int fitting = 0;
  int preempting = 0;
  for (const ExplainedPod& pod : explanation.pods()) {
    pending += pod.state().empty() ? 1 : 0;
    fitting += pod.fitting_node_count() > 0 && pod.gang().why().empty() ? 1 : 0;
    preempting += pod.preemption().node().empty() ? 0 : 1;
  }
  if (pending == 0)
    return explanation.pods().empty() ? "No pod is pending." : "None of these pods is pending.";
  std::vector<std::string> parts;
  if (fitting > 0) parts.push_back(fmt::format("{} would fit a node now", WithCommas(fitting)));
  if (preempting > 0) parts.push_back(fmt::format("{} can preempt", WithCommas(preempting)));
  if (const int stuck = pending - fitting - preempting; stuck > 0) {
    parts.push_back(fmt::format("{} cannot be placed on any existing node", WithCommas(stuck)));
  }
  return fmt::format("{} pending: {}.", CountAndVerb(pending, "pod", "is", "are"), ListOf(parts));
}

Table NodeTable(const ExplainedPod& pod) {
  std::vector<const results::ExplainPods::Node*> nodes;
  for (const results::ExplainPods::Node& node : pod.nodes()) nodes.push_back(&node);
  std::ranges::stable_sort(nodes, std::greater(),
                           [](const auto* node) { return std::pair(node->fits(), node->score()); });
  Table table{{"NODE", ">SCORE", "WHY"}, {}, 30};
  for (const results::ExplainPods::Node* node : nodes) {
    std::vector<std::string> parts;
    if (!node->fits()) parts.push_back(node->why());
    for (const auto& [plugin, score] :
         std::map<std::string, double>(node->scores().begin(), node->scores().end())) {
      if (score != 0) parts.push_back(fmt::format("{} {}", plugin, score));
    }
    std::vector<std::string> devices;
    for (const results::ExplainPods::Device& each : node->devices())
      devices.push_back(each.device());
    if (!devices.empty()) parts.push_back("gets " + ListOf(devices, 8));
    table.rows.push_back({node->node(), node->fits() ? fmt::format("{}", node->score()) : "-",
                          fmt::format("{}", fmt::join(parts, ", "))});
  }
  return table;
}

void RenderPod(const ExplainedPod& pod, int alike, Page& page) {
  page.Headline(alike == 1
                    ? pod.pod()
                    : fmt::format("{}, and {} more like it", pod.pod(), WithCommas(alike - 1)));
  page.Fact("state", pod.state());
  page.Fact("scheduler", pod.message());
  if (pod.fitting_node_count() > 0) {
    page.Fact("scheduler",
              fmt::format("fits {}{}; the best is {}", Counted(pod.fitting_node_count(), "node"),
                          pod.has_gang() ? " by itself" : "", pod.best_node()));
  }
  if (const auto& gang = pod.gang(); pod.has_gang()) {
    page.Fact("gang", fmt::format("{} {}", gang.pod_group(),
                                  gang.why().empty() ? fmt::format("needs {}, and {} fit",
                                                                   Counted(gang.minimum(), "pod"),
                                                                   gang.fitting_pod_count())
                                                     : gang.why()));
  }
  page.Fact("nearest miss", pod.nearest_miss());
  if (const auto& preemption = pod.preemption(); !preemption.node().empty()) {
    page.Fact("preemption",
              fmt::format("evicts {} from {}", ListOf(preemption.victims(), 3), preemption.node()));
  }
  if (pod.scale_up() != pod.nearest_miss()) page.Fact("autoscaler", pod.scale_up());
  page.Add(NodeTable(pod));
}

}  // namespace

void Render(const results::ExplainPods& explanation, Page& page) {
  constexpr std::size_t kMostShown = 15;
  page.Headline(PodsHeadline(explanation));
  const auto sets = Gather(explanation.pods(), [](const ExplainedPod& pod) {
    return std::tuple(ShortOwner(pod.workload(), pod.pod()), pod.message(), pod.nearest_miss(),
                      pod.scale_up(), pod.gang().pod_group());
  });
  for (const auto& [pod, count] : std::span(sets).first(std::min(sets.size(), kMostShown)))
    RenderPod(*pod, count, page);
  if (sets.size() > kMostShown) {
    page.Paragraph(
        fmt::format("There are {}; name their pods, or use -o json.",
                    Counted(std::ssize(sets) - static_cast<int>(kMostShown), "more workload")));
  }
}

}  // namespace plimsoll
