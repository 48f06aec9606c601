#include <algorithm>
#include <cctype>
#include <functional>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/engine/autoscaling/unremovable_codes.h>
#include <plimsoll/report/tables.h>
#include <plimsoll/report/tables/cells.h>

namespace plimsoll {
namespace {

using NodeRow = results::ExplainNodes::Node;
using BlockerRow = results::ExplainNodes::Blocker;

constexpr int kMostNodesOneByOne = 8;
constexpr int kMostProposalsShown = 4;
constexpr int kMostFixesShown = 4;

bool CanGo(const NodeRow& node) { return node.removable() && !node.drain_fails(); }

std::string NodesHeadline(const results::ExplainNodes& answer) {
  const auto alone = std::ranges::count_if(answer.nodes(), CanGo);
  const int together = answer.together().nodes_size();
  const std::string money = MonthlyText(answer.together().hourly_cost(), answer.cost_estimated());
  if (answer.nodes().empty()) return "There are no nodes.";
  if (answer.nodes_size() == 1) {
    const NodeRow& node = answer.nodes(0);
    return fmt::format("{} {} {} a month.", node.node(),
                       alone != 1               ? "stays, at"
                       : node.has_replacement() ? "can be replaced, which saves"
                                                : "can go, at",
                       MonthlyText(alone == 1 ? node.hourly_saving() : node.hourly_cost(),
                                   answer.cost_estimated()));
  }
  const std::string all = Counted(answer.nodes_size(), "node");
  if (alone == 0) return fmt::format("None of the {} can go.", all);
  if (alone == together)
    return fmt::format("{} of {} can go, {} a month.", WithCommas(alone), all, money);
  return fmt::format("{} of {} could each go, and {} of them together, {} a month.",
                     WithCommas(alone), all, WithCommas(together), money);
}

std::string FailingDrainsSentence(const results::ExplainNodes& answer) {
  std::vector<std::string> names;
  for (const NodeRow& node : answer.nodes()) {
    if (node.drain_fails()) names.push_back(node.node());
  }
  if (names.empty()) return "";
  return fmt::format(" The autoscaler picks {}, but {}.", ListOf(names, 3),
                     names.size() == 1 ? "its drain always fails" : "their drains always fail");
}

std::string Sentence(const BlockerRow& blocker) {
  const std::string owner = ShortOwner(blocker.workload(), blocker.pod());
  return owner.empty() ? blocker.why() : fmt::format("{} {}", owner, blocker.why());
}

// "a spot m6a.large".
std::string LaunchText(const results::NodeClaim& claim) {
  if (!claim.has_launch()) return "a node that cannot be launched";
  const std::string& capacity_type = claim.launch().capacity_type();
  return fmt::format("{} {} {}", capacity_type == "on-demand" ? "an" : "a", capacity_type,
                     claim.launch().instance_type());
}

std::string GoingText(const NodeRow& node) {
  if (node.reason().empty()) return "it can go";
  return fmt::format("it can go ({}){}", node.reason(),
                     node.has_replacement() ? ", for " + LaunchText(node.replacement()) : "");
}

std::string NextDisruptionSentence(const results::ExplainNodes& answer) {
  if (!answer.has_next_disruption()) return "";
  const results::ExplainNodes::Disruption& next = answer.next_disruption();
  std::vector<std::string> launches;
  for (const results::NodeClaim& claim : next.replacements()) launches.push_back(LaunchText(claim));
  const std::string nodes = ListOf(next.nodes(), 3);
  return fmt::format("Karpenter's next command ({}) {}, {} a month.", next.reason(),
                     launches.empty()
                         ? "deletes " + nodes
                         : fmt::format("replaces {} by {}", nodes, ListOf(launches, 3)),
                     MonthlyChangeText(-next.hourly_saving(), answer.cost_estimated()));
}

Table NodeByNode(const results::ExplainNodes& answer) {
  Table table{{"NODE", ">USED", ">$/MONTH", "WHY IT STAYS"}, {}, 40};
  for (const NodeRow& node : answer.nodes()) {
    table.rows.push_back({node.node(), fmt::format("{:.0f}%", node.utilization() * 100),
                          MonthlyText(node.hourly_cost(), answer.cost_estimated()),
                          CanGo(node) ? GoingText(node) : ""});
    for (const auto& [first, count] : Gather(node.blockers(), Sentence)) {
      if (!table.rows.back().back().empty()) table.rows.emplace_back(table.headings.size());
      table.rows.back().back() = (first->pod().empty() ? "it " : "") + Sentence(*first);
    }
  }
  return table;
}

// A node that is not underutilized is counted only under that reason. Any other node is counted
// once for each of its reasons.
Table ByBlocker(const results::ExplainNodes& answer) {
  struct Held {
    int nodes = 0;
    double hourly = 0;
    std::string sentence;  // With the figures, if they are the same for all the nodes.
  };
  std::map<std::string, Held> held;
  for (const NodeRow& node : answer.nodes()) {
    std::set<std::string> sentences;
    for (const BlockerRow& blocker : node.blockers()) {
      if (blocker.reason() == unremovable::kNotUnderutilized) {
        sentences = {"in use: requests are not below the utilisation threshold"};
        break;
      }
      sentences.insert((blocker.pod().empty() ? "the node " : "") + Sentence(blocker));
    }
    for (const std::string& sentence : sentences) {
      // Karpenter's reasons have each node's own prices and pods after a colon.
      const std::string key = node.autoscaler() == "karpenter" ? GistOf(sentence) : sentence;
      Held& each = held[key];
      each.sentence = each.nodes++ == 0 || each.sentence == sentence ? sentence : key;
      each.hourly += node.hourly_cost();
    }
  }
  std::vector<std::pair<std::string, Held>> ranked(held.begin(), held.end());
  std::ranges::stable_sort(ranked, std::greater(),
                           [](const auto& each) { return each.second.hourly; });
  Table table{{">NODES", ">$/MONTH", "WHY THEY STAY"}, {}, 12};
  for (const auto& [key, each] : ranked) {
    table.rows.push_back(
        {WithCommas(each.nodes), MonthlyText(each.hourly, answer.cost_estimated()), each.sentence});
  }
  return table;
}

void ListFixes(const auto& fixes, Page& page) {
  const auto count = std::ssize(fixes);
  const auto shown = count > kMostFixesShown + 1 ? kMostFixesShown : count;
  std::for_each_n(fixes.begin(), shown, [&](const std::string& fix) { page.Command(fix); });
  if (shown < count) {
    page.Command(fmt::format("# and {} more; -o json has them all", WithCommas(count - shown)));
  }
}

void AddProposals(const results::ExplainNodes& answer, Page& page) {
  const std::string_view noun = answer.together().nodes().empty() ? "node" : "more node";
  for (int i = 0; i < std::min(answer.proposals_size(), kMostProposalsShown); ++i) {
    const results::ExplainNodes::Proposal& proposal = answer.proposals(i);
    const bool is_only_flag =
        proposal.fixes_size() == 1 && proposal.action().ends_with(proposal.fixes(0));
    std::string sentence = fmt::format(
        "{}, and {} can go, {} a month{}", proposal.action(), Counted(proposal.nodes_freed(), noun),
        MonthlyText(proposal.hourly_saving(), answer.cost_estimated()), is_only_flag ? "." : ":");
    sentence[0] = static_cast<char>(std::toupper(sentence[0]));
    page.Paragraph(sentence);
    if (!is_only_flag) ListFixes(proposal.fixes(), page);
  }
}

void AddLoneFixes(const results::ExplainNodes& answer, Page& page) {
  std::set<std::string> fixes;
  for (const NodeRow& node : answer.nodes()) {
    for (const BlockerRow& blocker : node.blockers()) fixes.insert(blocker.fix());
  }
  fixes.erase("");
  if (fixes.empty()) return;
  page.Paragraph("Each of these lifts a blocker:");
  ListFixes(fixes, page);
}

}  // namespace

void Render(const results::ExplainNodes& explanation, Page& page) {
  const bool are_few = explanation.nodes_size() <= kMostNodesOneByOne;
  page.Headline(NodesHeadline(explanation) + FailingDrainsSentence(explanation));
  page.Add(are_few ? NodeByNode(explanation) : ByBlocker(explanation));
  if (const auto& going = explanation.together().nodes(); !are_few && !going.empty()) {
    page.Paragraph("These can go: " + ListOf(going, 3) + ".");
  }
  page.Paragraph(NextDisruptionSentence(explanation));
  AddProposals(explanation, page);
  if (are_few && explanation.proposals().empty()) AddLoneFixes(explanation, page);
}

}  // namespace plimsoll
