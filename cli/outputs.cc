#include <algorithm>
#include <optional>

#include <plimsoll/cli/outputs.h>
#include <plimsoll/formats/report/report.h>
#include <plimsoll/formats/save.h>
#include <plimsoll/formats/write/atomic_file.h>

namespace plimsoll {
namespace {

Cluster WithGroups(Cluster cluster, const Request& request) {
  Request grouping;
  std::ranges::copy_if(request.settings, std::back_inserter(grouping.settings),
                       [](const Setting& each) { return each.flag == "node-group-label"; });
  return Show(std::move(cluster), grouping).cluster;
}

}  // namespace

std::string TableOf(const Outcome& outcome, bool colour) {
  TextPage page(colour);
  outcome.render(page);
  page.List("Assumed: ", outcome.assumed);
  return page.text();
}

std::string ReportOf(const Outcome& outcome, Cluster before, const Invocation& call) {
  HtmlPage page;
  outcome.render(page);
  if (outcome.draw) outcome.draw(page);
  before = WithGroups(std::move(before), call.request);
  // A command that leaves the cluster as it was read has not even found its groups.
  DrawNodes(before,
            outcome.cluster.groups.empty() && !before.groups.empty() ? before : outcome.cluster,
            page);
  page.List("Warning: ", outcome.cluster.notes.warnings());
  page.List("Assumed: ", outcome.assumed);
  std::string title = "plimsoll " + std::string(call.command.name);
  for (const Change& change : call.request.changes) title += " " + Spelling(change);
  return HtmlDocument(title, page);
}

Outcome RunAndSave(const Invocation& call, Cluster cluster,
                   const std::function<Outcome(Cluster)>& run) {
  std::optional<AtomicFile> report;
  Cluster before;
  if (!call.report_path.empty()) {
    report.emplace(call.report_path);
    before = cluster;
  }
  Outcome outcome = run(std::move(cluster));
  if (!call.save_path.empty()) SaveCluster(outcome.cluster, call.save_path);
  if (report) {
    report->Write(ReportOf(outcome, std::move(before), call));
    report->Commit();
  }
  return outcome;
}

}  // namespace plimsoll
