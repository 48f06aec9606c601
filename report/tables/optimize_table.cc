#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/text.h>
#include <plimsoll/report/tables.h>
#include <plimsoll/report/tables/cells.h>

namespace plimsoll {
namespace {

std::string HeadlineOfOptimum(const results::Optimize& optimum) {
  const results::Optimize::Cost& cost = optimum.cost();
  const std::string settled = MonthlyText(cost.hourly_settled(), cost.estimated());
  const std::string today = MonthlyText(cost.hourly_today(), cost.before_estimated());
  if (optimum.keeps_todays_groups() && optimum.node_pool_changes().empty())
    return fmt::format(
        "Keep today's groups. They settle at {} a month, and nothing that was tried costs less.",
        settled);
  if (optimum.keeps_todays_groups()) {
    return fmt::format(
        "With wider NodePool requirements the cluster settles at {} a month, against {} today.",
        settled, today);
  }
  std::string text = fmt::format("The cheapest choice found is {} for {} a month.",
                                 Counted(optimum.node_groups_size(), "group"), settled);
  if (cost.hourly_today() == 0) return text;
  text += fmt::format(" Today's groups settle at {}", today);
  if (optimum.more_pods_count() == 0) return text + ".";
  return fmt::format("{}, and leave {} pending that the new groups can run.", text,
                     Counted(optimum.more_pods_count(), "pod"));
}

std::string SettledText(const results::Optimize& optimum) {
  const results::Optimize::Cost& cost = optimum.cost();
  return fmt::format(
      "Left to the scheduler and the autoscaler, these groups settle at {} and {} a month{}. "
      "That is what you would pay. With the pods packed as tightly as in the NODES column they "
      "would cost {}, and no packing of the allowed types costs less than {}.",
      Counted(optimum.node_count_settled(), "node"),
      MonthlyText(cost.hourly_settled(), cost.estimated()),
      optimum.settled_pending_count() == 0
          ? ""
          : ", with " + Counted(optimum.settled_pending_count(), "pod") + " pending",
      MonthlyText(cost.hourly_after(), cost.estimated()),
      MonthlyText(cost.hourly_lower_bound(), cost.estimated()));
}

Table TodaysGroupTable(const results::Optimize& optimum) {
  Table table{{"TODAY'S GROUP", ">NODES", ">CPU", ">MEMORY", ">$/MONTH", "INSTANCE TYPES"}, {}, 30};
  for (const results::Optimize::NodeGroup& group : optimum.node_groups()) {
    table.rows.push_back({group.node_group(), WithCommas(group.size()),
                          fmt::format("{:.0f}%", 100 * group.cpu_utilization()),
                          fmt::format("{:.0f}%", 100 * group.memory_utilization()),
                          MonthlyText(group.hourly_cost(), optimum.cost().estimated()),
                          group.instance_type()});
  }
  return table;
}

// The group's labels, or else its taints, without key prefixes. A long one shows only its value.
std::string PoolText(const results::Optimize::NodeGroup& group) {
  std::vector<std::string_view> marks;
  for (const std::string_view mark : group.labels().empty() ? group.taints() : group.labels()) {
    const std::string_view brief = mark.substr(mark.rfind('/') + 1);
    marks.push_back(brief.size() > 24 ? brief.substr(brief.find('=') + 1) : brief);
  }
  return fmt::format("{}", fmt::join(marks, ", "));
}

Table NewGroupTable(const results::Optimize& optimum) {
  Table table{{"INSTANCE TYPE", "CAPACITY", ">NODES", ">CPU", ">MEMORY", ">$/MONTH",
               ">SETTLED NODES", "POOL"},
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
    page.Add(optimum.keeps_todays_groups() ? TodaysGroupTable(optimum) : NewGroupTable(optimum));
    if (!optimum.keeps_todays_groups()) page.Paragraph(SettledText(optimum));
  }
  for (const results::Optimize::NodePoolChange& change : optimum.node_pool_changes()) {
    page.Paragraph(fmt::format("In NodePool {}, {}. That saves {} a month:", change.node_pool(),
                               change.action(),
                               MonthlyText(change.hourly_saving(), optimum.cost().estimated())));
    page.Command(change.command());
  }
  page.Add(OmissionTable("LEFT OUT", optimum.unplaced()));
  page.Add(OmissionTable("STRANDED DESPITE SPARES", optimum.unprotected()));
}

}  // namespace plimsoll
