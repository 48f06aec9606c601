#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/report/tables.h>
#include <plimsoll/report/tables/cells.h>

namespace plimsoll {
namespace {

using Evicted = results::Deschedule::Eviction;

bool IsFutile(const Evicted& each) { return !each.futility().empty(); }

// "RemovePodsViolatingNodeTaints" would take a third of the page.
std::string ShortPlugin(std::string_view name) {
  for (const std::string_view prefix : {"RemovePodsViolating", "RemovePodsHaving", "Remove"}) {
    if (name.starts_with(prefix)) return std::string(name.substr(prefix.size()));
  }
  return std::string(name);
}

std::string DescheduleHeadline(const results::Deschedule& cycle) {
  if (cycle.evictions().empty()) return "The descheduler evicts nothing.";
  std::string text =
      fmt::format("The descheduler evicts {}.", Counted(cycle.evictions_size(), "pod"));
  const auto add = [&](auto count, std::string_view noun, std::string_view singular,
                       std::string_view plural, std::string_view rest) {
    if (count == 0) return;
    text +=
        fmt::format(" {} {}.", CountAndVerb(static_cast<int>(count), noun, singular, plural), rest);
  };
  const auto ending = [&](std::string_view outcome) {
    return std::ranges::count(cycle.evictions(), outcome, &Evicted::outcome);
  };
  add(ending("Pending"), "pod", "stays", "stay", "pending");
  add(ending("Lost"), "pod", "is", "are", "lost");
  add(ending("NewNode"), "pod", "lands", "land", "on a new node");
  add(std::ranges::count_if(cycle.evictions(), IsFutile), "eviction", "achieves", "achieve",
      "nothing");
  return text;
}

Table PluginTable(const results::Deschedule& cycle) {
  Table table{{"PLUGIN", ">EVICTS", ">IN VAIN"}};
  const auto sets = Gather(cycle.evictions(), [](const Evicted& each) { return each.plugin(); });
  if (sets.size() < 2) return table;
  for (const Gathered<Evicted>& set : sets) {
    const auto futile = std::ranges::count_if(cycle.evictions(), [&](const Evicted& each) {
      return each.plugin() == set.first->plugin() && IsFutile(each);
    });
    table.rows.push_back({set.first->plugin(), WithCommas(set.count), WithCommas(futile)});
  }
  return table;
}

std::string LandingText(const Evicted& first, const std::set<std::string>& nodes) {
  if (first.outcome() == "Pending") return "stays pending: " + first.why_pending();
  if (first.outcome() == "Lost") return "is lost, since no controller brings it back";
  if (first.outcome() == "NotReplaced") return "is not replaced";
  const std::string where = ListOf(nodes, 2);
  if (first.futility() == "SameNode") return "comes back to " + where;
  return fmt::format("lands on {}{}{}", where, first.outcome() == "NewNode" ? " (new)" : "",
                     IsFutile(first) ? ", and is evicted again" : "");
}

// Has one row for each combination of workload, plugin and outcome.
Table EvictionTable(const results::Deschedule& cycle, std::string heading, auto belongs) {
  const auto key = [](const Evicted& each) {
    return std::tuple(ShortOwner(each.workload(), each.pod()), each.plugin(), each.outcome(),
                      each.futility());
  };
  std::map<decltype(key(Evicted())), std::set<std::string>> nodes;
  for (const Evicted& each : cycle.evictions()) nodes[key(each)].insert(each.lands_on());
  Table table{{std::move(heading), ">PODS", "PLUGIN", "WHY, AND WHAT FOLLOWS"}, {}, 8};
  for (const auto& [first, count] : Gather(cycle.evictions(), key)) {
    if (!belongs(*first)) continue;
    table.rows.push_back(
        {ShortOwner(first->workload(), first->pod()), WithCommas(count),
         ShortPlugin(first->plugin()),
         fmt::format("{}; {}", first->reason(), LandingText(*first, nodes[key(*first)]))});
  }
  return table;
}

Table HeldByBudgetTable(const results::Deschedule& cycle) {
  Table table{{"REFUSED", ">PODS", "WHY"}, {}, 8};
  const auto key = [](const results::Deschedule::Blocked& each) {
    return std::pair(ShortOwner(each.workload(), each.pod()), each.reason());
  };
  for (const auto& [first, count] : Gather(cycle.blocked(), key)) {
    table.rows.push_back({key(*first).first, WithCommas(count), first->reason()});
  }
  return table;
}

std::string FewestText(const results::Deschedule::Conflicts& conflicts) {
  const std::string opening =
      fmt::format("Anti-affinity costs {}", Counted(conflicts.eviction_count(), "eviction"));
  if (conflicts.fewest().empty()) return opening + ", all for pods that are leaving anyway.";
  if (conflicts.fewest_size() == conflicts.eviction_count()) {
    return opening + (conflicts.exact() ? ", and no fewer would do."
                                        : ", and a heuristic finds no way to do with fewer.");
  }
  return fmt::format("{}, where {} would do{}: {}.", opening, WithCommas(conflicts.fewest_size()),
                     conflicts.exact() ? "" : " (by a heuristic, so perhaps fewer)",
                     ListOf(conflicts.fewest()));
}

}  // namespace

void Render(const results::Deschedule& cycle, Page& page) {
  const auto is_harmed = [](const Evicted& each) {
    return each.outcome() == "Pending" || each.outcome() == "Lost";
  };
  page.Headline(DescheduleHeadline(cycle));
  page.Add(PluginTable(cycle));
  page.Add(EvictionTable(cycle, "LEFT WITHOUT A NODE", is_harmed));
  page.Add(EvictionTable(cycle, "EVICTED IN VAIN", IsFutile));
  page.Add(EvictionTable(cycle, "EVICTED",
                         [&](const Evicted& each) { return !is_harmed(each) && !IsFutile(each); }));
  page.Add(HeldByBudgetTable(cycle));
  std::vector<std::string> sentences(cycle.remarks().begin(), cycle.remarks().end());
  for (const auto& conflicts : cycle.conflicts()) sentences.push_back(FewestText(conflicts));
  page.ShortList(sentences);
}

}  // namespace plimsoll
