#include <algorithm>
#include <cctype>
#include <functional>
#include <map>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/stay_reasons.h>
#include <plimsoll/formats/tables.h>
#include <plimsoll/formats/tables/cells.h>

namespace plimsoll {
namespace {

using NodeRow = results::ExplainNodes::Node;
using BlockerRow = results::ExplainNodes::Blocker;

constexpr int kMostNodesOneByOne = 8;
constexpr int kMostProposalsShown = 4;
constexpr int kMostFixesShown = 4;

std::string NodesHeadline(const results::ExplainNodes& answer) {
  const auto alone = std::ranges::count_if(answer.nodes(), &NodeRow::removable);
  const int together = answer.together().nodes_size();
  const std::string money = MonthlyText(answer.together().hourly_cost(), answer.cost_estimated());
  if (answer.nodes().empty()) return "There are no nodes.";
  if (answer.nodes_size() == 1) {
    const NodeRow& node = answer.nodes(0);
    return fmt::format("{} {}, at {} a month.", node.node(), alone == 1 ? "can go" : "stays",
                       MonthlyText(node.hourly_cost(), answer.cost_estimated()));
  }
  const std::string all = Counted(answer.nodes_size(), "node");
  if (alone == 0) return fmt::format("None of the {} can go.", all);
  if (alone == together)
    return fmt::format("{} of {} can go, {} a month.", WithCommas(alone), all, money);
  return fmt::format("{} of {} could each go, and {} of them together, {} a month.",
                     WithCommas(alone), all, WithCommas(together), money);
}

std::string Sentence(const BlockerRow& blocker) {
  const std::string owner = ShortOwner(blocker.workload(), blocker.pod());
  return owner.empty() ? blocker.why() : fmt::format("{} {}", owner, blocker.why());
}

Table NodeByNode(const results::ExplainNodes& answer) {
  Table table{{"NODE", ">USED", ">$/MONTH", "WHY IT STAYS"}, {}, 40};
  for (const NodeRow& node : answer.nodes()) {
    table.rows.push_back({node.node(), fmt::format("{:.0f}%", node.utilization() * 100),
                          MonthlyText(node.hourly_cost(), answer.cost_estimated()),
                          node.removable() ? "it can go" : ""});
    for (const auto& [first, count] : Gather(node.blockers(), Sentence)) {
      if (!table.rows.back().back().empty()) table.rows.emplace_back(table.headings.size());
      table.rows.back().back() = (first->pod().empty() ? "it " : "") + Sentence(*first);
    }
  }
  return table;
}

// A node that is in use needs no other reason, and one with several is in a row for each.
Table ByBlocker(const results::ExplainNodes& answer) {
  struct Held {
    int nodes = 0;
    double hourly = 0;
  };
  std::map<std::string, Held> held;
  for (const NodeRow& node : answer.nodes()) {
    std::set<std::string> sentences;
    for (const BlockerRow& blocker : node.blockers()) {
      if (blocker.reason() == stays::kNotUnderutilized) {
        sentences = {"in use: requests are not below the utilisation threshold"};
        break;
      }
      sentences.insert((blocker.pod().empty() ? "the node " : "") + Sentence(blocker));
    }
    for (const std::string& sentence : sentences) {
      ++held[sentence].nodes;
      held[sentence].hourly += node.hourly_cost();
    }
  }
  std::vector<std::pair<std::string, Held>> ranked(held.begin(), held.end());
  std::ranges::stable_sort(ranked, std::greater(),
                           [](const auto& each) { return each.second.hourly; });
  Table table{{">NODES", ">$/MONTH", "WHY THEY STAY"}, {}, 12};
  for (const auto& [sentence, each] : ranked) {
    table.rows.push_back(
        {WithCommas(each.nodes), MonthlyText(each.hourly, answer.cost_estimated()), sentence});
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
  page.Headline(NodesHeadline(explanation));
  page.Add(are_few ? NodeByNode(explanation) : ByBlocker(explanation));
  if (const auto& going = explanation.together().nodes(); !are_few && !going.empty()) {
    page.Paragraph("These can go: " + ListOf(std::vector(going.begin(), going.end()), 3) + ".");
  }
  AddProposals(explanation, page);
  if (are_few && explanation.proposals().empty()) AddLoneFixes(explanation, page);
}

}  // namespace plimsoll
