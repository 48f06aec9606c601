#include <limits>

#include <fmt/format.h>

#include <plimsoll/cluster/compile/requests.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/simulation/hpa_loop.h>
#include <plimsoll/engine/timeline/targets.h>

#include "plimsoll/base/limits.h"

namespace plimsoll {
namespace {

// In millicores. A pod can use no more, so its HPA sees no more.
double CpuLimitOf(const kube::PodSpec& spec) {
  double total = 0;
  for (const kube::Container& container : spec.containers()) {
    const Quantities limits = ToQuantities(container.resources().limits());
    const auto limit = limits.find("cpu");
    if (limit == limits.end()) return std::numeric_limits<double>::max() / limits::kPods;
    total += limit->second.ToDouble() * 1000;
  }
  return total;
}

}  // namespace

HpaLoop::HpaLoop(ControlPlane& plane, Roster& roster, const Scenario& scenario,
                 std::string_view default_namespace, EventLog& log)
    : plane_(plane), snapshot_(plane.snapshot()), roster_(roster), log_(log), start_(plane.now()) {
  for (const Scenario::Load& load : scenario.loads) {
    const ObjectKey key = ParseObjectKey(snapshot_.dictionary(), load.workload, default_namespace);
    const TargetId id = TargetOf(key);
    if (targets_[id].load != nullptr)
      throw InputError("spec.load", load.workload + " has two loads");
    targets_[id].load = &load;
    roster.Edit(targets_[id].workload).has_load = true;
    steps_.Set(id, start_);
  }
  NoteObjects();
}

HpaLoop::TargetId HpaLoop::TargetOf(const ObjectKey& key) {
  const WorkloadId workload = roster_.Named(snapshot_.cluster().NameOf(key));
  TargetId& id = by_workload_.Reach(workload);
  if (!id) id = targets_.Add({key, workload, HorizontalScaler(plane_.options().timers)});
  return id;
}

std::vector<WorkloadId> HpaLoop::LoadedWorkloads() const {
  std::vector<WorkloadId> loaded;
  for (const Target& target : targets_) {
    if (target.load != nullptr) loaded.push_back(target.workload);
  }
  return loaded;
}

void HpaLoop::NoteObjects() {
  for (Target& target : targets_) target.hpa.reset();
  for (const Object* object : snapshot_.objects().OfKind(Kind::kHorizontalPodAutoscaler)) {
    auto hpa = std::static_pointer_cast<const kube::HorizontalPodAutoscaler>(object->message);
    const auto& reference = hpa->spec().scale_target_ref();
    const std::optional<Kind> kind = FindKind(reference.kind(), "");
    if (!kind || !HasReplicas(*kind)) continue;
    const TargetId id = TargetOf(
        {*kind, object->key.namespace_name, snapshot_.dictionary().Intern(reference.name())});
    targets_[id].hpa = std::move(hpa);
  }
  for (const TargetId id : targets_.ids()) {
    targets_[id].is_checked = false;
    WantSync(id, plane_.now());
  }
}

void HpaLoop::WarnOfGaps(const Target& target) {
  Notes& notes = snapshot_.notes();
  const std::string& name = roster_[target.workload].name;
  if (target.load == nullptr) {
    notes.Assume("An HPA whose workload has no load only keeps it within its bounds.");
  } else if (!target.hpa) {
    notes.Warn(name + " has a load and no HorizontalPodAutoscaler, so it keeps its replicas.");
  } else {
    const auto& metrics = target.hpa->spec().metrics();
    bool reads_cpu = metrics.empty();
    for (const auto& metric : metrics) {
      if (!FollowsLoad(metric))
        notes.Warn("A load does not say how much memory pods use, so the HPA of " + name +
                   " ignores that metric.");
      if (metric.has_container_resource())
        notes.Warn("The HPA of " + name +
                   " reads one container, which is taken for the whole pod.");
      reads_cpu |=
          FollowsLoad(metric) && (metric.has_resource() || metric.has_container_resource());
    }
    if (reads_cpu && !target.load->cpu_millis_per_unit) {
      notes.Warn("The load of " + name + " has no cpuMillisPerUnit, so its HPA sees no CPU.");
    }
  }
}

void HpaLoop::WantSync(TargetId id, Time time) {
  const Time earliest = std::max(time, targets_[id].synced + Duration(1));
  syncs_.Advance(id, NextTick(start_, plane_.options().timers.hpa_sync_period, earliest));
}

void HpaLoop::OnPodChange(PodId id, const Pod& before) {
  const Pod& pod = snapshot_.pod(id);
  if (!pod.IsActive() && !before.IsActive()) return;
  if (const TargetId target = by_workload_.Reach(roster_.Of(pod.cohort)))
    WantSync(target, plane_.now());
}

void HpaLoop::Step(TargetId id, Time now) {
  Target& target = targets_[id];
  const LoadSeries& series = *target.load->series;
  Roster::Entry& entry = roster_.Edit(target.workload);
  entry.load = series[target.next_step++].value;
  entry.load_cpu = entry.load * target.load->cpu_millis_per_unit.value_or(0);
  if (target.next_step < series.size()) steps_.Set(id, start_ + series[target.next_step].at);
  WantSync(id, now);
}

HpaReading HpaLoop::Read(const Target& target, const Object& workload) {
  const Roster::Entry& entry = roster_[target.workload];
  HpaReading reading{.replicas = workload.Get<Workload>().replicas};
  if (target.load == nullptr) return reading;
  reading.ready = entry.ready;
  reading.unready = entry.pending + entry.running - entry.ready;
  reading.load = entry.load;
  if (!target.load->cpu_millis_per_unit || entry.ready == 0) return reading;
  std::optional<double>& limit = cpu_limits_.Reach(entry.ready_cohort);
  const Dictionary& dictionary = snapshot_.dictionary();
  if (!limit) limit = CpuLimitOf(Unpack(dictionary, dictionary[entry.ready_cohort].key.spec));
  reading.cpu_millis = std::min(entry.load_cpu, *limit * entry.ready);
  reading.ready_cpu_millis = static_cast<double>(entry.ready_cpu);
  if (entry.ready_cpu == 0)
    snapshot_.notes().Warn(entry.name +
                           " requests no CPU, so its HPA cannot work out a utilisation.");
  return reading;
}

void HpaLoop::Sync(TargetId id, Time now) {
  Target& target = targets_[id];
  target.synced = now;
  const Object* workload = snapshot_.objects().Find(target.key);
  if (workload == nullptr) return;
  if (!std::exchange(target.is_checked, true)) WarnOfGaps(target);
  if (!target.hpa) return;

  const HpaReading reading = Read(target, *workload);
  const HorizontalScaler::Decision decision = target.scaler.Sync(*target.hpa, reading, now);
  WantSync(id, target.scaler.NextWake());
  const int most = target.hpa->spec().max_replicas();
  roster_.Edit(target.workload).wants_too_many =
      decision.replicas == most && decision.recommended > most;
  if (decision.replicas == reading.replicas) return;

  if (log_.is_heard()) {
    log_.Tell(
        "Rescale", roster_[target.workload].name,
        fmt::format("from {} replicas; its metric is at {:.0f}% of its target, which asks for {}",
                    reading.replicas, 100 * decision.ratio, decision.recommended),
        decision.replicas);
  }
  snapshot_.SetReplicas(target.key, decision.replicas);
  plane_.controllers().control().Touch(target.key);
  WantSync(id, now);
}

void HpaLoop::RunOnce(Time now) {
  while (const std::optional<TargetId> id = steps_.TakeDue(now)) Step(*id, now);
  while (const std::optional<TargetId> id = syncs_.TakeDue(now)) Sync(*id, now);
}

}  // namespace plimsoll
