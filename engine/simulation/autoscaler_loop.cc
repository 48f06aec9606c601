#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/engine/scaledown/deletion.h>
#include <plimsoll/engine/simulation/autoscaler_loop.h>

namespace plimsoll {
namespace {

std::string ReasonForScaleUp(const LoopReport& report, NodeGroupId id) {
  const GroupReport& group = report.groups[id];
  if (report.for_min_size) return "it is below its minimum size";
  if (!group.chosen) return "it is balanced with the group that was chosen";
  std::string pods = "for " + Counted(std::ssize(group.pods), "pending pod");
  if (group.decided_by.empty()) return pods;
  return fmt::format("{}; chosen by {}{}{}", pods, group.decided_by,
                     group.measure.empty() ? "" : ": ", group.measure);
}

bool DiffersBySoftTaintAlone(const Dictionary& dictionary, const Node& one, const Node& other) {
  return one.removed == other.removed && HasTaint(dictionary[one.taints], kSoftTaint.key) !=
                                             HasTaint(dictionary[other.taints], kSoftTaint.key);
}

}  // namespace

AutoscalerLoop::AutoscalerLoop(ControlPlane& plane, Provisioning& provisioning,
                               const TimedCloud& machines, Drains& drains, EventLog& log)
    : plane_(plane),
      snapshot_(plane.snapshot()),
      options_(plane.options().autoscaler),
      provisioning_(provisioning),
      machines_(machines),
      log_(log),
      scale_down_(plane, drains, log),
      is_frequent_(options_.frequent_loops.value_or(options_.rules.loops_frequently)),
      next_tick_(plane.now()),
      wanted_(plane.now()),
      last_change_(plane.now()) {}

void AutoscalerLoop::NoteChange() {
  last_change_ = plane_.now();
  vain_loops_ = 0;
  WakeAt(last_change_);
}

void AutoscalerLoop::OnPodChange(PodId id, const Pod& before) {
  const Pod& pod = snapshot_.pod(id);
  const bool only_turned_ready =
      pod.node && pod.node == before.node && pod.deleted == before.deleted;
  if (only_turned_ready && !has_budgets_) return;
  NoteChange();
  has_new_pod_ |= pod.state == Pod::State::kPending && pod.created == plane_.now() &&
                  snapshot_.status(id).verdict == PodStatus::Verdict::kUnschedulable;
}

void AutoscalerLoop::OnNodeChange(NodeId id, const Node& before) {
  if (snapshot_.node(id).removed) scale_down_.Forget(id);
  if (!DiffersBySoftTaintAlone(snapshot_.dictionary(), snapshot_.node(id), before)) NoteChange();
}

// Any member may be a group's template, so each loop takes the next kind until all have had a turn.
bool AutoscalerLoop::ScaleUp(Time now, LoopReport& report) {
  Autoscaler& autoscaler = plane_.autoscaler();
  autoscaler.UseTemplateVariant(variant_);
  const std::vector<Increase> increases = autoscaler.RunOnce(now, &report);
  for (const auto& [group, from, to] : increases) {
    log_.Mark("ScaleUp", snapshot_.group(group).name, ReasonForScaleUp(report, group), to - from);
    scale_down_.NoteScaleUp(group, now);
  }
  if (!increases.empty()) NoteChange();
  if (report.outcome == LoopReport::Outcome::kNoOption) {
    const std::size_t variants = autoscaler.CountTemplateVariants(now);
    variant_ = (variant_ + 1) % variants;
    if (++vain_loops_ < variants) WakeAt(now);
  }
  return !increases.empty();
}

// The ages at which the autoscaler starts to heed a pending pod, or to trust a node as a template.
void AutoscalerLoop::WakeForAges(Time now) {
  const auto wake_past = [&](Time time) {
    if (time >= now) WakeAt(time + Duration(1));
  };
  for (const PodId pod : snapshot_.pending_pods()) {
    const Time created = snapshot_.pod(pod).created;
    wake_past(created + options_.new_pod_scale_up_delay);
    wake_past(created + snapshot_.cohort(pod).scale_up_delay.value_or(Duration()));
  }
  for (const NodeId node : snapshot_.nodes())
    wake_past(snapshot_.node(node).created + std::chrono::minutes(1));
}

bool AutoscalerLoop::Loop(Time now) {
  wanted_ = kNever;
  has_budgets_ = !snapshot_.objects().OfKind(Kind::kPodDisruptionBudget).empty();
  provisioning_.Review(now, machines_);

  LoopReport report;
  const bool has_pending = !snapshot_.pending_pods().empty();
  const bool grows = (has_pending || options_.enforce_node_group_min_size) && ScaleUp(now, report);
  if (has_pending) WakeForAges(now);
  const bool holds_back = report.outcome == LoopReport::Outcome::kPodsTooNew;
  if (holds_back) WakeAt(now);

  if (!options_.scale_down.enabled || (grows && !options_.rules.finds_unneeded_after_scale_up)) {
    if (!has_pending) plane_.autoscaler().Observe(now);
    return grows;
  }
  return scale_down_.RunOnce(now, last_change_, !holds_back) || grows;
}

void AutoscalerLoop::RunOnce(Time now) {
  const bool is_roused = std::exchange(has_new_pod_, false) && is_frequent_;
  if (now < NextWake() && !is_roused) return;
  while (Loop(now) && is_frequent_) {
  }
  next_tick_ = now + options_.scan_interval;
}

Time AutoscalerLoop::NextWake() const {
  const Time wanted =
      std::min({wanted_, scale_down_.NextWake(), provisioning_.NextWake(machines_)});
  return NextTick(next_tick_, options_.scan_interval, wanted);
}

}  // namespace plimsoll
