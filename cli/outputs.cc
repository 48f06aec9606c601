#include <algorithm>
#include <filesystem>
#include <optional>

#include <plimsoll/analysis/cost/cost.h>
#include <plimsoll/api/context.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cli/outputs.h>
#include <plimsoll/engine/assembly/options.h>
#include <plimsoll/formats/save.h>
#include <plimsoll/formats/write/atomic_file.h>
#include <plimsoll/report/cluster_name.h>
#include <plimsoll/report/html/report.h>
#include <plimsoll/report/tables/markdown_page.h>

namespace plimsoll {
namespace {

Cluster WithGroups(Cluster cluster, const Request& request) {
  return Show(std::move(cluster), GroupingOnly(request)).cluster;
}

void DrawMoney(const Outcome& outcome, const Request& request, HtmlPage& page) {
  // `cost` draws its own rows, and the cost of a simulation or a sweep is not that of one moment.
  const auto* type = outcome.result->GetDescriptor();
  if (type == results::Cost::descriptor() || type == results::Simulate::descriptor() ||
      type == results::Sweep::descriptor() || type == results::Bench::descriptor())
    return;
  Cluster cluster = outcome.cluster;
  const Rates rates = ResolveOptions(cluster, request.settings).prices.rates;
  Draw(ShareOutCost(cluster, rates, {}, cluster.notes), page);
}

// What to call the cluster: its own name, or else where it was read from.
std::string NameInReport(const Cluster& cluster, const Sources& sources) {
  if (std::string name = ClusterNameOf(cluster); !name.empty()) return name;
  if (sources.live) return sources.context.empty() ? "The current context" : sources.context;
  std::vector<std::string> files;
  for (const std::filesystem::path path : sources.paths) {
    if (path != "-") files.push_back((path.has_filename() ? path : path.parent_path()).filename());
  }
  return ListOf(files, 2);
}

}  // namespace

std::string TableOf(const Outcome& outcome, bool colour) {
  TextPage page(colour);
  outcome.render(page);
  page.List("Assumed: ", outcome.assumed);
  return page.text();
}

std::string MarkdownOf(const Outcome& outcome) {
  MarkdownPage page;
  outcome.render(page);
  page.List("Warning: ", outcome.cluster.notes.warnings());
  page.List("Assumed: ", outcome.assumed);
  return page.Text();
}

std::string ReportOf(const Outcome& outcome, Cluster before, const Invocation& call) {
  HtmlPage page;
  outcome.render(page);
  if (outcome.draw) outcome.draw(page);
  DrawMoney(outcome, call.request, page);
  before = WithGroups(std::move(before), call.request);
  // A command that returns the cluster unchanged has not discovered its node groups, so `before` is
  // drawn instead.
  DrawNodes(before,
            outcome.cluster.groups.empty() && !before.groups.empty() ? before : outcome.cluster,
            page);
  page.List("Warning: ", outcome.cluster.notes.warnings());
  page.List("Assumed: ", outcome.assumed);
  std::string title = "plimsoll " + std::string(call.command.name);
  for (const Change& change : call.request.changes) title += " " + Spelling(change);
  return HtmlDocument({title, NameInReport(before, call.sources), before.newest_time}, page);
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
