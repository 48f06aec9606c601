#include <algorithm>
#include <cmath>

#include <plimsoll/base/limits.h>
#include <plimsoll/base/quantity.h>
#include <plimsoll/engine/controllers/hpa_rules.h>

namespace plimsoll {
namespace {

using HpaMetric = kube::HorizontalPodAutoscaler::Metric;
using HpaTarget = kube::HorizontalPodAutoscaler::Value;
using HpaProposal = HorizontalScaler::Decision;

int ToReplicas(double count) {
  return static_cast<int>(std::clamp<double>(count, 0, 100 * limits::kPods));
}
double ValueOf(const kube::Quantity& quantity) {
  return quantity.has_text() ? Quantity::Parse(quantity.text()).ToDouble() : 0;
}

// The count that would bring one metric to its target.
class Formula {
 public:
  Formula(const kube::HorizontalPodAutoscaler& hpa, const HpaReading& reading, double tolerance)
      : reading_(reading) {
    const auto& behavior = hpa.spec().behavior();
    low_ = 1 - (behavior.scale_down().has_tolerance() ? ValueOf(behavior.scale_down().tolerance())
                                                      : tolerance);
    high_ = 1 + (behavior.scale_up().has_tolerance() ? ValueOf(behavior.scale_up().tolerance())
                                                     : tolerance);
  }

  // Absent where the metric cannot be had.
  std::optional<HpaProposal> Of(const HpaMetric& metric) const {
    if (!reading_.load) return std::nullopt;
    if (metric.has_pods())
      return PerPod(*reading_.load, ValueOf(metric.pods().target().average_value()));
    if (metric.has_object()) return Overall(metric.object().target());
    if (metric.has_external()) return Overall(metric.external().target());
    const HpaTarget& target =
        (metric.has_resource() ? metric.resource() : metric.container_resource()).target();
    if (!target.has_average_value()) return Utilization(target.average_utilization());
    if (!reading_.cpu_millis) return std::nullopt;
    return PerPod(*reading_.cpu_millis / 1000, ValueOf(target.average_value()));
  }

  // The controller works in whole percent.
  std::optional<HpaProposal> Utilization(int percent) const {
    if (!reading_.cpu_millis || reading_.ready_cpu_millis <= 0 || percent <= 0) return std::nullopt;
    const double request = reading_.ready_cpu_millis / reading_.ready;
    return OverPods([&](int pods) {
      return std::floor((*reading_.cpu_millis * 100 / (request * pods)) + 1e-9) / percent;
    });
  }

 private:
  bool Tolerates(double ratio) const { return low_ <= ratio && ratio <= high_; }
  HpaProposal Times(double ratio, int pods) const {
    return {
        .recommended = Tolerates(ratio) ? reading_.replicas : ToReplicas(std::ceil(ratio * pods)),
        .ratio = ratio};
  }

  std::optional<HpaProposal> PerPod(double total, double target) const {
    if (reading_.ready == 0 || target <= 0) return std::nullopt;
    return OverPods([&](int pods) { return total / pods / target; });
  }

  // On the way up, pods that are not ready count as idle, so that it does not ask for them twice.
  HpaProposal OverPods(auto ratio_over) const {
    const double ratio = ratio_over(reading_.ready);
    if (ratio <= 1 || reading_.unready == 0) return Times(ratio, reading_.ready);
    const int all = reading_.ready + reading_.unready;
    HpaProposal damped = Times(std::max(1.0, ratio_over(all)), all);
    damped.recommended = std::max(damped.recommended, reading_.replicas);
    return damped;
  }

  std::optional<HpaProposal> Overall(const HpaTarget& target) const {
    const bool is_average = target.has_average_value();
    const double value = ValueOf(is_average ? target.average_value() : target.value());
    if (value <= 0) return std::nullopt;
    const double ratio = reading_.load.value_or(0) / value;
    const HpaProposal outright{.recommended = ToReplicas(std::ceil(ratio)), .ratio = ratio};
    if (reading_.replicas == 0) return outright;
    if (!is_average) return Times(ratio, reading_.ready);
    const double each = ratio / reading_.replicas;
    return HpaProposal{.recommended = Tolerates(each) ? reading_.replicas : outright.recommended,
                       .ratio = each};
  }

  const HpaReading& reading_;
  double low_;
  double high_;
};

// The highest of the metrics' proposals. While one of them is not to be had, it does not go down.
std::optional<HpaProposal> Propose(const kube::HorizontalPodAutoscaler& hpa,
                                   const HpaReading& reading, double tolerance) {
  const Formula formula(hpa, reading, tolerance);
  const auto& spec = hpa.spec();
  if (spec.metrics().empty()) {
    return formula.Utilization(ImpliedCpuTarget(hpa));
  }
  std::optional<HpaProposal> highest;
  bool lacks_one = false;
  for (const HpaMetric& metric : spec.metrics()) {
    if (!FollowsLoad(metric)) continue;
    const std::optional<HpaProposal> proposal = formula.Of(metric);
    lacks_one |= !proposal;
    if (proposal && (!highest || proposal->recommended > highest->recommended)) highest = proposal;
  }
  return highest && lacks_one && highest->recommended < reading.replicas ? std::nullopt : highest;
}

}  // namespace

int ImpliedCpuTarget(const kube::HorizontalPodAutoscaler& hpa) {
  const auto& spec = hpa.spec();
  return spec.has_target_cpu_utilization_percentage() ? spec.target_cpu_utilization_percentage()
                                                      : 80;
}

bool FollowsLoad(const HpaMetric& metric) {
  if (metric.has_resource()) return metric.resource().name() == "cpu";
  return !metric.has_container_resource() || metric.container_resource().name() == "cpu";
}

void HorizontalScaler::Remember(int recommended, int current, Time now) {
  if (recommendations_.empty()) {
    recommendations_.push_back({current, now});
  } else {
    Time& last = recommendations_.back().time;
    last = std::max(last, now - options_.hpa_sync_period);
  }
  if (recommendations_.back().replicas == recommended) recommendations_.pop_back();
  recommendations_.push_back({recommended, now});

  // The API allows no longer window or period.
  const Time oldest =
      now - std::max<Duration>(std::chrono::hours(1), options_.hpa_downscale_stabilization);
  for (std::deque<Record>* records : {&recommendations_, &changes_}) {
    while (!records->empty() && records->front().time < oldest) records->pop_front();
  }
}

int HorizontalScaler::Extreme(int sign, Duration window, Time now) {
  const Record* extreme = &recommendations_.back();
  for (auto at = recommendations_.rbegin();
       at != recommendations_.rend() && at->time + window > now; ++at) {
    if (sign * at->replicas > sign * extreme->replicas) extreme = &*at;
  }
  if (extreme != &recommendations_.back()) wake_ = std::min(wake_, extreme->time + window);
  return extreme->replicas;
}

// How far the policies let it go: up for +1, and down for -1.
int HorizontalScaler::Limit(int sign, const Rules& rules, int current, Time now) {
  if (rules.select_policy() == "Disabled") return current;
  std::vector<int> steps;
  const auto allow = [&](bool is_percent, int value, int period_seconds) {
    int base = current;
    for (const Record& change : changes_) {
      const Time lapses = change.time + std::chrono::seconds(period_seconds);
      if (lapses <= now) continue;
      base -= change.replicas;
      wake_ = std::min(wake_, lapses);
    }
    const double scaled = base * (1 + (sign * static_cast<double>(value) / 100));
    const double by_percent = sign > 0 ? std::ceil(scaled) : scaled;
    steps.push_back(
        sign * (ToReplicas(is_percent ? by_percent : base + (sign * static_cast<double>(value))) -
                current));
  };
  for (const auto& policy : rules.policies())
    allow(policy.type() == "Percent", policy.value(), policy.period_seconds());
  if (rules.policies().empty()) {
    allow(true, 100, 15);
    if (sign > 0) allow(false, 4, 15);
  }
  const int step =
      rules.select_policy() == "Min" ? std::ranges::min(steps) : std::ranges::max(steps);
  return current + (sign * std::max(step, 0));
}

HorizontalScaler::Decision HorizontalScaler::Sync(const kube::HorizontalPodAutoscaler& hpa,
                                                  const HpaReading& reading, Time now) {
  wake_ = kNever;
  const auto& spec = hpa.spec();
  const int current = reading.replicas;
  const auto bounded = [&](int count) {
    return std::max({0, spec.min_replicas(), std::min(count, spec.max_replicas())});
  };
  if (current == 0 && spec.min_replicas() != 0) return {};  // Scaled to zero by hand, it is off.
  if (bounded(current) != current) return {bounded(current), bounded(current)};
  const std::optional<HpaProposal> proposal = Propose(hpa, reading, options_.hpa_tolerance);
  if (!proposal) return {current, current};
  Remember(proposal->recommended, current, now);

  int wanted = 0;
  if (spec.has_behavior()) {
    const Rules& up = spec.behavior().scale_up();
    const Rules& down = spec.behavior().scale_down();
    const Duration down_window = down.has_stabilization_window_seconds()
                                     ? std::chrono::seconds(down.stabilization_window_seconds())
                                     : options_.hpa_downscale_stabilization;
    wanted = std::clamp(current,
                        Extreme(-1, std::chrono::seconds(up.stabilization_window_seconds()), now),
                        Extreme(+1, down_window, now));
    if (wanted > current) wanted = std::min(wanted, Limit(+1, up, current, now));
    if (wanted < current) wanted = std::max(wanted, Limit(-1, down, current, now));
  } else {
    wanted =
        std::min(Extreme(+1, options_.hpa_downscale_stabilization, now), std::max(2 * current, 4));
  }
  wanted = bounded(wanted);
  if (wanted != current) changes_.push_back({wanted - current, now});
  return {wanted, proposal->recommended, proposal->ratio};
}

}  // namespace plimsoll
