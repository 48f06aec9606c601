#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/readable_amounts.h>
#include <plimsoll/report/tables.h>
#include <plimsoll/report/tables/cells.h>

namespace plimsoll {
namespace {

struct NodeTotals {
  void Add(const results::Show::Node& node) {
    ++nodes;
    pods += node.pod_count();
    cpu_requested += node.cpu_millis_requested();
    cpu += node.cpu_millis_allocatable();
    memory_requested += node.memory_bytes_requested();
    memory += node.memory_bytes_allocatable();
    hourly += node.hourly_cost();
    estimated |= node.cost_estimated();
  }

  int nodes = 0;
  int pods = 0;
  double cpu_requested = 0;
  double cpu = 0;
  double memory_requested = 0;
  double memory = 0;
  double hourly = 0;
  bool estimated = false;
};

std::string PercentText(double part, double whole) {
  return whole > 0 ? fmt::format("{:.0f}%", 100 * part / whole) : "-";
}

std::string MachinesText(const results::Show::NodeGroup& group) {
  std::string text = ListOf(group.instance_types(), 2);
  if (group.spot()) text += text.empty() ? "spot" : ", spot";
  if (group.zones_size() > 1)
    text += fmt::format("{}{} zones", text.empty() ? "" : ", ", group.zones_size());
  if (!group.limits().empty())
    text += fmt::format("{}up to {}", text.empty() ? "" : "; ", fmt::join(group.limits(), " and "));
  return text;
}

Table GroupTable(const results::Show& show) {
  std::map<std::string, NodeTotals> totals;
  for (const results::Show::Node& node : show.nodes()) totals[node.node_group()].Add(node);
  Table table{
      {"NODE GROUP", ">NODES", ">MIN", ">MAX", ">PODS", ">CPU", ">MEMORY", ">$/MONTH", "MACHINES"},
      {},
      25};
  const auto add = [&](const std::string& name, const NodeTotals& sum, int size,
                       const std::string& min, const std::string& max,
                       const std::string& machines) {
    table.rows.push_back({name, FromTo(sum.nodes, size), min, max, WithCommas(sum.pods),
                          PercentText(sum.cpu_requested, sum.cpu),
                          PercentText(sum.memory_requested, sum.memory),
                          MonthlyText(sum.hourly, sum.estimated), machines});
  };
  for (const results::Show::NodeGroup& group : show.node_groups()) {
    const std::string max = MaxSizeText(group);
    add(group.node_group(), totals[group.node_group()], group.size(),
        group.max_size_assumed() && group.min_size() == 0 ? max : WithCommas(group.min_size()), max,
        MachinesText(group));
  }
  if (totals.contains("")) add("(no group)", totals[""], totals[""].nodes, "-", "-", "");
  return table;
}

Table DeviceTable(const results::Show& show) {
  Table table{{"DEVICES", ">ALL", ">IN USE", ">FREE", ">FREE, BUT SHORT OF CPU OR MEMORY"}};
  for (const results::Show::Devices& each : show.devices()) {
    table.rows.push_back(
        {each.model().empty() ? each.driver() : fmt::format("{} ({})", each.model(), each.driver()),
         WithCommas(each.count()), WithCommas(each.in_use_count()), WithCommas(each.free_count()),
         WithCommas(each.stranded_count())});
  }
  return table;
}

Table WorkloadTable(const results::Show& show) {
  std::vector<const results::Show::Workload*> workloads;
  for (const results::Show::Workload& each : show.workloads()) workloads.push_back(&each);
  std::ranges::stable_sort(workloads, std::greater(), [](const results::Show::Workload* each) {
    return each->replicas() * each->cpu_millis_per_pod();
  });
  Table table{{"WORKLOAD, BY CPU REQUESTED", ">REPLICAS", ">PENDING", ">CPU EACH", ">MEMORY EACH"}};
  for (const results::Show::Workload* each : workloads) {
    table.rows.push_back({each->workload(), WithCommas(each->replicas()),
                          each->pending_count() > 0 ? WithCommas(each->pending_count()) : "",
                          CoresText(each->cpu_millis_per_pod()),
                          BytesText(each->memory_bytes_per_pod())});
  }
  return table;
}

}  // namespace

void Render(const results::Show& show, Page& page) {
  NodeTotals all;
  for (const results::Show::Node& node : show.nodes()) all.Add(node);
  std::string headline =
      fmt::format("There are no nodes, and {}.", Counted(show.workloads_size(), "workload"));
  if (all.nodes > 0) {
    headline =
        fmt::format("{} in {} {} {} for {} a month, with {} of CPU and {} of memory requested.",
                    Counted(all.nodes, "node"), Counted(show.node_groups_size(), "group"),
                    all.nodes == 1 ? "runs" : "run", Counted(all.pods, "pod"),
                    MonthlyText(all.hourly, all.estimated), PercentText(all.cpu_requested, all.cpu),
                    PercentText(all.memory_requested, all.memory));
  }
  if (show.pending_count() > 0)
    headline += fmt::format(" {} pending.", CountAndVerb(show.pending_count(), "pod", "is", "are"));
  page.Headline(headline);
  page.Add(GroupTable(show));
  page.Add(DeviceTable(show));
  page.Add(WorkloadTable(show));
}

}  // namespace plimsoll
