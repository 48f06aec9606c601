#include <cmath>

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <plimsoll/base/text.h>
#include <plimsoll/formats/tables.h>
#include <plimsoll/formats/tables/cells.h>

namespace plimsoll {
namespace {

std::string HeadlineOfOptimum(const results::Optimize& optimum) {
  const results::Optimize::Cost& cost = optimum.cost();
  std::string text = fmt::format("The workloads fit {} in {} for {} a month",
                                 Counted(optimum.node_count_after(), "node"),
                                 Counted(optimum.node_groups_size(), "group"),
                                 MonthlyText(cost.hourly_after(), cost.estimated()));
  if (optimum.node_count_before() > 0) {
    text += fmt::format(", against {} for today's {}",
                        MonthlyText(cost.hourly_before(), cost.before_estimated()),
                        WithCommas(optimum.node_count_before()));
  }
  if (cost.gap() < 1e-6) return text + ". Nothing is cheaper.";
  return fmt::format("{}. That is at most {:.1f}% above the least possible.", text,
                     std::ceil(cost.gap() * 1000) / 10);
}

// Its labels, or else its taints, without the prefixes; of a long one, only the value.
std::string PoolText(const results::Optimize::NodeGroup& group) {
  std::vector<std::string_view> marks;
  for (const std::string_view mark : group.labels().empty() ? group.taints() : group.labels()) {
    const std::string_view brief = mark.substr(mark.rfind('/') + 1);
    marks.push_back(brief.size() > 24 ? brief.substr(brief.find('=') + 1) : brief);
  }
  return fmt::format("{}", fmt::join(marks, ", "));
}

Table NewGroupTable(const results::Optimize& optimum) {
  Table table{
      {"INSTANCE TYPE", "CAPACITY", ">NODES", ">CPU", ">MEMORY", ">$/MONTH", ">SETTLES AT", "POOL"},
      {},
      30};
  for (const results::Optimize::NodeGroup& group : optimum.node_groups()) {
    table.rows.push_back({group.instance_type(), group.capacity_type(), WithCommas(group.size()),
                          fmt::format("{:.0f}%", 100 * group.cpu_utilization()),
                          fmt::format("{:.0f}%", 100 * group.memory_utilization()),
                          MonthlyText(group.hourly_cost(), optimum.cost().estimated()),
                          WithCommas(group.settled_size()), PoolText(group)});
  }
  return table;
}

Table OmissionTable(
    const char* heading,
    const google::protobuf::RepeatedPtrField<results::Optimize::Omission>& omissions) {
  Table table{{heading, ">PODS", "WHY"}};
  for (const results::Optimize::Omission& each : omissions) {
    table.rows.push_back(
        {ShortOwner(each.workload(), ""), WithCommas(each.pod_count()), each.why()});
  }
  return table;
}

}  // namespace

void Render(const results::Optimize& optimum, Page& page) {
  if (optimum.node_groups().empty()) {
    page.Headline(optimum.unplaced().empty() ? "No pod needs a node."
                                             : "No instance type suits any of the pods.");
  } else {
    page.Headline(HeadlineOfOptimum(optimum));
    page.Add(NewGroupTable(optimum));
    page.Paragraph(fmt::format(
        "Left to the scheduler and the autoscaler, these groups settle at {} and {} a month{}. "
        "That is what you would pay.",
        Counted(optimum.node_count_settled(), "node"),
        MonthlyText(optimum.cost().hourly_settled(), optimum.cost().estimated()),
        optimum.settled_pending_count() == 0
            ? ""
            : ", with " + Counted(optimum.settled_pending_count(), "pod") + " pending"));
  }
  page.Add(OmissionTable("LEFT OUT", optimum.unplaced()));
  page.Add(OmissionTable("NO SPARE HELPS", optimum.unprotected()));
}

}  // namespace plimsoll
