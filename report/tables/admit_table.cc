#include <limits>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/requests.h>
#include <plimsoll/report/tables.h>
#include <plimsoll/report/tables/cells.h>

namespace plimsoll {
namespace {

using Judged = results::Admit::Object;

std::string AdmitHeadline(const results::Admit& admit) {
  const auto is_given = [](const Judged& each) { return each.workload().empty(); };
  const auto given = static_cast<int>(std::ranges::count_if(admit.objects(), is_given));
  const auto refused = std::ranges::count(admit.objects(), false, &Judged::allowed);
  if (given == 0) return "None of the objects bears on where pods run.";
  if (refused == 0) return CountAndVerb(given, "object", "is", "are") + " admitted.";
  return fmt::format("{} of {} {} refused.", WithCommas(refused), Counted(given, "object"),
                     refused == 1 ? "is" : "are");
}

Table RejectedObjectTable(const results::Admit& admit) {
  Table table{{"REFUSED", ">PODS", "WHY"}, {}, std::numeric_limits<int>::max()};
  for (const Judged& each : admit.objects()) {
    if (each.allowed()) continue;
    const int pods = each.refused_pod_count();
    table.rows.push_back(
        {each.object(), pods > 0 ? WithCommas(pods) : "-", each.plugin() + ": " + each.reason()});
  }
  return table;
}

// "zone In a,b and disk Exists".
std::string NodeTermText(const kube::NodeSelectorTerm& term) {
  std::vector<std::string> parts;
  for (const kube::Requirement& each : term.match_expressions()) {
    parts.emplace_back(
        Trim(fmt::format("{} {} {}", each.key(), each.operator_(), fmt::join(each.values(), ","))));
  }
  return fmt::format("{}", fmt::join(parts, " and "));
}

// Describes the fields that admission can set and that affect where the pod is scheduled.
std::string AdmittedAsText(const kube::PodSpec& spec) {
  std::vector<std::string> facts;
  for (const auto& [resource, request] : PodRequests(spec)) {
    facts.push_back(resource + " " + request.ToString());
  }
  if (facts.empty()) facts.emplace_back("no requests");
  if (spec.priority() != 0) facts.push_back("priority " + WithCommas(spec.priority()));
  for (const kube::Entry& pair : spec.node_selector()) {
    facts.push_back(fmt::format("on {}={}", pair.key(), pair.value()));
  }
  const kube::NodeAffinity& affinity = spec.affinity().node_affinity();
  std::vector<std::string> terms;
  for (const kube::NodeSelectorTerm& term : affinity.required().node_selector_terms()) {
    if (!term.match_expressions().empty()) terms.push_back(NodeTermText(term));
  }
  if (!terms.empty()) facts.push_back(fmt::format("requires {}", fmt::join(terms, " or ")));
  for (const kube::NodeAffinity::Preference& each : affinity.preferred()) {
    facts.push_back("prefers " + NodeTermText(each.preference()));
  }
  return fmt::format("{}", fmt::join(facts, ", "));
}

Table AdmittedPodTable(const results::Admit& admit) {
  Table table{{"ADMITTED", ">PODS", "AS"}};
  const auto key = [](const Judged& each) {
    return std::pair(each.workload().empty() ? each.object() : each.workload(),
                     each.has_pod() ? AdmittedAsText(each.pod().spec()) : "");
  };
  for (const auto& [first, count] : Gather(admit.objects(), key)) {
    if (!first->has_pod()) continue;
    const auto [owner, text] = key(*first);
    table.rows.push_back({owner, WithCommas(count), text});
  }
  return table;
}

}  // namespace

void Render(const results::Admit& admit, Page& page) {
  page.Headline(AdmitHeadline(admit));
  page.Add(RejectedObjectTable(admit));
  page.Add(AdmittedPodTable(admit));
}

}  // namespace plimsoll
