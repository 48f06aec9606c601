#include <map>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/text.h>
#include <plimsoll/report/tables.h>
#include <plimsoll/report/tables/cells.h>

namespace plimsoll {
namespace {

using OneFailure = results::Resilience::Failure;

std::string DomainNoun(const results::Resilience& resilience) {
  const std::string& by = resilience.by();
  return by == "node" || by == "zone" ? by : "domain";
}

std::ptrdiff_t CountFailures(const results::Resilience& resilience, auto has) {
  return std::ranges::count_if(resilience.failures(), has);
}

// For example "any one of the 3 zones", "2 of the 25 nodes" or "the 7 spot nodes".
std::string WhichDomains(const results::Resilience& resilience, std::ptrdiff_t count) {
  const OneFailure& first = resilience.failures(0);
  const std::string& by = resilience.by();
  if (by == "spot") return "the " + Counted(first.node_count(), "spot node");
  if (resilience.failures_size() == 1) return first.domain();
  const std::string all = DomainNoun(resilience) == by
                              ? Counted(resilience.failures_size(), by)
                              : Counted(resilience.failures_size(), "value") + " of " + by;
  if (count == resilience.failures_size()) return "any one of the " + all;
  return fmt::format("{} of the {}", WithCommas(count), all);
}

std::string ResilienceHeadline(const results::Resilience& resilience) {
  if (resilience.failures().empty()) return "The cluster has no spot nodes to lose.";
  const bool drains = resilience.as() == "drain";
  const std::string_view verb = drains ? "Draining" : "Losing";
  const auto blocked =
      CountFailures(resilience, [](const OneFailure& each) { return each.blocked_size() > 0; });
  const auto stranding =
      CountFailures(resilience, [](const OneFailure& each) { return each.stranded_count() > 0; });
  std::vector<std::string> sentences;
  // "Draining 2 of the 25 nodes" would read as if both were drained together.
  const auto are_several_of_more = [&](std::ptrdiff_t count) {
    return count > 1 && count < resilience.failures_size();
  };
  if (are_several_of_more(blocked)) {
    sentences.push_back(WhichDomains(resilience, blocked) +
                        " each have a drain that never finishes.");
  } else if (blocked > 0) {
    sentences.push_back(
        fmt::format("Draining {} never finishes.", WhichDomains(resilience, blocked)));
  }
  if (stranding > 0) {
    // The failures that strand the most pods come first.
    const int most = resilience.failures(0).stranded_count();
    const bool varies =
        resilience.failures(static_cast<int>(stranding) - 1).stranded_count() < most;
    const std::string pods = (varies ? "up to " : "") + Counted(most, "pod");
    const std::string domains = WhichDomains(resilience, stranding);
    sentences.push_back(
        are_several_of_more(stranding)
            ? fmt::format("{} each have {} with nowhere else to run.", domains, pods)
            : fmt::format("{} {} strands {}.", verb, domains, pods));
  }
  if (sentences.empty()) {
    sentences.push_back(fmt::format("{} {} {}strands no pod.", verb,
                                    WhichDomains(resilience, resilience.failures_size()),
                                    drains ? "finishes, and " : ""));
  }
  return fmt::format("{}", fmt::join(sentences, " "));
}

Table FailureTable(const results::Resilience& resilience) {
  const bool drains = resilience.as() == "drain";
  const std::string noun = DomainNoun(resilience);
  Table table{{noun == "node"   ? "NODE"
               : noun == "zone" ? "ZONE"
                                : "DOMAIN",
               ">DISPLACED", ">WAIT FOR A NODE", ">STRANDED", ">NEW NODES"},
              {},
              8};
  if (drains) table.headings.emplace_back(">BLOCKED");
  for (const OneFailure& each : resilience.failures()) {
    table.rows.push_back({each.domain(), WithCommas(each.displaced_count()),
                          WithCommas(each.waiting_count()), WithCommas(each.stranded_count()),
                          WithCommas(each.nodes_added())});
    if (drains) table.rows.back().push_back(WithCommas(each.blocked_size()));
  }
  return table;
}

// Has one row for each workload and cause, however many failures lead to it. The row's text comes
// from the worst of those failures.
class AffectedWorkloads {
 public:
  void Add(const OneFailure& failure, const std::string& workload, const std::string& kind,
           const std::string& text, int pods) {
    const auto [place, added] = places_.emplace(std::pair(workload, kind), rows_.size());
    if (added) rows_.push_back({workload, text});
    Row& row = rows_[place->second];
    if (row.last != &failure) {
      row.last = &failure;
      row.pods_in_last = 0;
      ++row.failure_count;
    }
    row.pods_in_last += pods;
    row.most_pods = std::max(row.most_pods, row.pods_in_last);
  }

  Table AsTable(const results::Resilience& resilience, const char* heading, const char* why) const {
    Table table{{heading, ">PODS", "ON LOSING", why}, {}, 10};
    if (resilience.as() == "drain") table.headings[2] = "ON DRAINING";
    for (const Row& row : rows_) {
      // Nodes' names are too long for this column.
      const bool names_it = row.failure_count == 1 && row.last->domain().size() <= 20;
      const std::string noun = DomainNoun(resilience);
      table.rows.push_back({row.workload, WithCommas(row.most_pods),
                            names_it ? row.last->domain()
                            : row.failure_count == resilience.failures_size()
                                ? "any " + noun
                                : fmt::format("{} of {}", WithCommas(row.failure_count),
                                              WithCommas(resilience.failures_size())),
                            row.text});
    }
    return table;
  }

 private:
  struct Row {
    std::string workload;
    std::string text;
    const OneFailure* last = nullptr;
    int failure_count = 0;
    int pods_in_last = 0;
    int most_pods = 0;
  };

  std::vector<Row> rows_;
  std::map<std::pair<std::string, std::string>, std::size_t> places_;
};

// Lists the workloads that some failure leaves with no replica, and the pods that are lost for
// good.
std::vector<std::string> OutageSentences(const results::Resilience& resilience) {
  std::vector<std::string> for_good;
  std::vector<std::string> for_a_while;
  std::vector<std::string> lost;
  for (const OneFailure& failure : resilience.failures()) {
    for (const results::Resilience::Outage& each : failure.outages()) {
      (each.recovers() ? for_a_while : for_good).push_back(ShortOwner(each.workload(), ""));
    }
    lost.insert(lost.end(), failure.lost().begin(), failure.lost().end());
  }
  std::vector<std::string> sentences;
  const auto say = [&](std::string_view what, std::vector<std::string>& names) {
    std::ranges::sort(names);
    names.erase(std::ranges::unique(names).begin(), names.end());
    if (!names.empty()) sentences.push_back(fmt::format("{}: {}.", what, ListOf(names, 8)));
  };
  say("Left with no replica, and not recovering", for_good);
  say("Left with no replica until one starts again", for_a_while);
  say("Lost, since no controller brings them back", lost);
  if (const int anyway = resilience.pending_anyway_count(); anyway > 0) {
    sentences.push_back(fmt::format("{} pending anyway, and not counted.",
                                    CountAndVerb(anyway, "pod", "is", "are")));
  }
  return sentences;
}

}  // namespace

void Render(const results::Resilience& resilience, Page& page) {
  AffectedWorkloads blocked;
  AffectedWorkloads stranded;
  for (const OneFailure& failure : resilience.failures()) {
    for (const results::Resilience::Blocked& each : failure.blocked()) {
      blocked.Add(failure, ShortOwner(each.workload(), each.pod()), "", each.reason(), 1);
    }
    for (const results::Resilience::Stranded& each : failure.stranded()) {
      stranded.Add(failure, ShortOwner(each.workload(), ""), each.cause(), each.reason(),
                   each.pod_count());
    }
  }
  page.Headline(ResilienceHeadline(resilience));
  page.Add(FailureTable(resilience));
  page.Add(blocked.AsTable(resilience, "BLOCKS THE DRAIN", "WHY"));
  page.Add(stranded.AsTable(resilience, "STRANDED", "WHY, AT WORST"));
  page.List("", OutageSentences(resilience));
}

}  // namespace plimsoll
