#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/engine/cluster_autoscaler/loops/timed_loops.h>
#include <plimsoll/engine/cluster_autoscaler/scale_down/deletion.h>

// Follows cluster-autoscaler/loop/run.go and cluster-autoscaler/loop/trigger.go.
namespace plimsoll {
namespace {

std::string ReasonForScaleUp(const LoopReport& report, NodeGroupId id) {
  const GroupReport& group = report.groups[id];
  if (!group.chosen && !group.balanced) return "it is below its minimum size";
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

TimedLoops::TimedLoops(const NodeAutoscalerInputs& inputs, StaticAutoscaler& autoscaler, Time start)
    : autoscaler_(autoscaler),
      snapshot_(inputs.snapshot),
      options_(autoscaler.options()),
      back_offs_(inputs, options_.back_off),
      scale_down_(autoscaler, inputs.log),
      is_frequent_(options_.LoopsFrequently()),
      skips_idle_loops_(inputs.run.skips_idle_loops),
      next_tick_(start),
      wanted_(start),
      last_change_(start) {
  if (options_.scan_interval < std::chrono::seconds(1))
    throw InputError("--scan-interval", "must be at least 1s");
}

void TimedLoops::NoteChange(Time now) {
  last_change_ = now;
  tried_variants_.clear();
  WakeAt(now);
}

void TimedLoops::OnPodChange(Time now, PodId id, const Pod& before) {
  const Pod& pod = snapshot_.pod(id);
  const bool only_turned_ready =
      pod.node && pod.node == before.node && pod.deleted == before.deleted;
  if (only_turned_ready && !has_budgets_) return;
  NoteChange(now);
  const bool is_new_and_unschedulable =
      pod.state == Pod::State::kPending && pod.created == now &&
      snapshot_.status(id).verdict == PodStatus::Verdict::kUnschedulable;
  if (is_frequent_ && is_new_and_unschedulable) extra_loop_ = now;
}

void TimedLoops::OnNodeChange(Time now, NodeId id, const Node& before) {
  if (snapshot_.node(id).removed) scale_down_.Forget(id);
  if (!DiffersBySoftTaintAlone(snapshot_.dictionary(), snapshot_.node(id), before)) NoteChange(now);
}

// Any member may be a group's template, so each loop takes another variant until all have had a
// turn.
void TimedLoops::TryNextVariant(Time now) {
  tried_variants_.insert(variant_);
  const std::size_t variants = autoscaler_.CountTemplateVariants({now});
  for (std::size_t variant = 0; variant < variants; ++variant) {
    if (tried_variants_.contains(variant)) continue;
    variant_ = variant;
    return WakeAt(now);
  }
}

std::vector<ScaleUpRequest> TimedLoops::ScaleUp(Time now, OpenLoop& loop) {
  LoopReport report{.wants_no_scale_up = false};
  const auto can_boot = [this](NodeGroupId group) { return !back_offs_.IsBackedOff(group); };
  std::vector<ScaleUpRequest> requests = autoscaler_.ScaleUp(
      {now},
      {.variant = variant_, .can_boot = can_boot, .report = &report, .may_be_skipped = true});
  for (ScaleUpRequest& request : requests) {
    request.reason = ReasonForScaleUp(report, request.node.group);
    back_offs_.NoteRequest(request.node.group);
    scale_down_.NoteScaleUp(request.node.group, now);
  }
  loop = {.has_grown = !requests.empty(),
          .waits_for_pods = report.outcome == LoopReport::Outcome::kPodsTooNew};
  if (loop.has_grown) NoteChange(now);
  if (loop.waits_for_pods) WakeAt(now);
  if (report.outcome == LoopReport::Outcome::kNoOption) TryNextVariant(now);
  return requests;
}

// The ages at which the autoscaler starts to heed a pending pod, or to trust a node as a template.
void TimedLoops::WakeForAges(Time now) {
  const auto wake_past = [&](Time time) {
    if (time >= now) WakeAt(time + Duration(1));
  };
  for (const PodId pod : snapshot_.pending_pods()) {
    const Time created = snapshot_.pod(pod).created;
    wake_past(created + options_.new_pod_scale_up_delay);
    wake_past(created + snapshot_.cohort(pod).scale_up_delay.value_or(Duration()));
  }
  for (const NodeId node : snapshot_.nodes()) wake_past(autoscaler_.TrustedAsTemplateFrom(node));
}

// A node that is not ready counts as starting only up to an age, and as unready from then on.
void TimedLoops::WakeForStartingNodes(Time now) {
  for (const NodeId id : snapshot_.nodes()) {
    const Node& node = snapshot_.node(id);
    const Time deadline = node.created + options_.node_health.max_node_startup_time;
    if (deadline > now && inspector_.HealthOf(node, {now}) == NodeHealth::kStarting)
      WakeAt(deadline);
  }
}

void TimedLoops::SkipTicksBefore(Time time) {
  scale_down_.CatchUp(next_tick_, time);
  next_tick_ = NextTick(next_tick_, options_.scan_interval, time);
}

std::vector<ScaleUpRequest> TimedLoops::Provision(Time now) {
  if (now < NextWake()) {
    // This tick's loop is skipped. A change later in the same instant has to wait for the next
    // tick.
    if (NextTick(next_tick_, options_.scan_interval, now) == now)
      SkipTicksBefore(now + Duration(1));
    return {};
  }
  wanted_ = extra_loop_ = kNever;
  has_budgets_ = !snapshot_.objects().OfKind(Kind::kPodDisruptionBudget).empty();
  SkipTicksBefore(now);
  back_offs_.Review(now);
  OpenLoop& loop = loop_.emplace(OpenLoop());
  const bool has_pending = !snapshot_.pending_pods().empty();
  if (has_pending) WakeForAges(now);
  WakeForStartingNodes(now);
  if (!has_pending && !options_.enforce_node_group_min_size) return {};
  return ScaleUp(now, loop);
}

std::vector<Disruption> TimedLoops::Disrupt(Time now) {
  const std::optional<OpenLoop> loop = std::exchange(loop_, std::nullopt);
  if (!loop) return {};
  std::vector<Disruption> deletions;
  if (options_.scale_down.enabled &&
      (!loop->has_grown || options_.rules.finds_unneeded_after_scale_up)) {
    deletions = scale_down_.RunOnce(now, last_change_, !loop->waits_for_pods);
  } else if (snapshot_.pending_pods().empty()) {
    autoscaler_.Observe({now});
  }
  next_tick_ = now + options_.scan_interval;
  if (is_frequent_ && (loop->has_grown || !deletions.empty())) extra_loop_ = now;
  return deletions;
}

Time TimedLoops::NextWake() const {
  const Time wanted = skips_idle_loops_
                          ? std::min({wanted_, scale_down_.NextWake(), back_offs_.NextWake()})
                          : next_tick_;
  return std::min(extra_loop_, NextTick(next_tick_, options_.scan_interval, wanted));
}

}  // namespace plimsoll
