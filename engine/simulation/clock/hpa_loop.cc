#include <limits>

#include <fmt/format.h>

#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/compile/requests.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/simulation/changes/targets.h>
#include <plimsoll/engine/simulation/clock/hpa_loop.h>

namespace plimsoll {
namespace {

// Whether the simulated load determines this metric. It does for CPU, but not for memory. A replay
// of usage says nothing of a custom metric either.
bool FollowsLoad(const HpaMetric& metric, const Scenario::Load& load) {
  return metric.source == HpaMetric::Source::kResource ? metric.name == "cpu" : !load.replays_usage;
}

// The CPU limit in millicores of one container, or of all if `name` is empty. It caps the usage
// that the HPA sees.
double CpuLimitOf(const kube::PodSpec& spec, const std::string& name) {
  constexpr double kNone = std::numeric_limits<double>::max() / limits::kPods;
  double total = 0;
  for (const kube::Container& container : spec.containers()) {
    if (!name.empty() && container.name() != name) continue;
    total += ThousandthsIn(ToQuantities(container.resources().limits()), "cpu")
                 .value_or(kNone / spec.containers_size());
  }
  return total > 0 ? total : kNone;
}

}  // namespace

HpaLoop::HpaLoop(ControlPlane& plane, WorkloadIndex& workload_index, const Scenario& scenario,
                 std::string_view default_namespace)
    : plane_(plane),
      snapshot_(plane.snapshot()),
      workload_index_(workload_index),
      log_(plane.log()),
      scenario_(scenario),
      start_(plane.now()) {
  for (const Scenario::Load& load : scenario.loads) {
    const ObjectKey key = ParseObjectKey(snapshot_.dictionary(), load.workload, default_namespace);
    const TargetId id = TargetOf(key);
    if (targets_[id].load != nullptr)
      throw InputError("spec.load", load.workload + " has two loads");
    targets_[id].load = &load;
    workload_index.Edit(targets_[id].workload).has_load = true;
    steps_.Set(id, start_);
  }
  NoteObjects();
}

HpaLoop::TargetId HpaLoop::TargetOf(const ObjectKey& key) {
  const WorkloadId workload = workload_index_.Named(snapshot_.cluster().NameOf(key));
  TargetId& id = by_workload_.Reach(workload);
  if (!id) id = targets_.Add({key, workload, HorizontalScaler(plane_.components().controllers)});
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
    const std::optional<ObjectKey> workload = ScaleTargetOf(*object, snapshot_.dictionary());
    if (!workload) continue;
    Target& target = targets_[TargetOf(*workload)];
    target.hpa = std::static_pointer_cast<const kube::HorizontalPodAutoscaler>(object->message);
    target.metrics = TargetsOf(*target.hpa);
  }
  IdSet<TargetId> with_keda;
  for (const Object* object : snapshot_.objects().OfKind(Kind::kScaledObject)) {
    KedaScaler keda(snapshot_.cluster(), *object);
    const std::optional<ObjectKey> workload = keda.TargetIn(snapshot_.dictionary());
    if (!workload) continue;
    const TargetId id = TargetOf(*workload);
    with_keda.Insert(id);
    if (std::exchange(targets_[id].scaled_object, object->message) != object->message)
      targets_[id].keda = std::move(keda);
  }
  for (const TargetId id : targets_.ids()) {
    if (!with_keda.Contains(id)) targets_[id].keda.reset();
    targets_[id].is_checked = false;
    WantSync(id, plane_.now());
  }
}

void HpaLoop::WarnOfGaps(const Target& target) {
  Notes& notes = snapshot_.notes();
  const std::string& name = workload_index_[target.workload].name;
  if (target.keda && (target.load == nullptr || !target.hpa)) {
    if (target.hpa && target.keda->HasOtherTriggers())
      notes.Assume("Without a load, only cron triggers change the replicas of a ScaledObject.");
  } else if (target.load == nullptr) {
    notes.Assume("An HPA whose workload has no load only keeps it within its bounds.");
  } else if (!target.hpa) {
    notes.Warn(name + " has a load and no HorizontalPodAutoscaler, so it keeps its replicas.");
  } else {
    bool reads_cpu = false;
    for (const HpaMetric& metric : target.metrics) {
      const bool is_resource = metric.source == HpaMetric::Source::kResource;
      const bool follows = FollowsLoad(metric, *target.load);
      if (!follows && is_resource)
        notes.Warn("A load does not say how much memory pods use, so the HPA of " + name +
                   " ignores that metric.");
      if (!follows && !is_resource && !(target.keda && target.keda->IsCron(metric)))
        notes.Warn(fmt::format("Usage gives only CPU, so the HPA of {} ignores its metric {}.",
                               name, metric.name));
      if (!metric.container.empty())
        notes.Assume(
            fmt::format("The container {} of {} bears all of its load.", metric.container, name));
      reads_cpu |= follows && is_resource;
    }
    if (reads_cpu && !target.load->cpu_millis_per_unit) {
      notes.Warn("The load of " + name + " has no cpuMillisPerUnit, so its HPA sees no CPU.");
    }
  }
}

void HpaLoop::WantSync(TargetId id, Time time) {
  const Time earliest = std::max(time, targets_[id].synced + Duration(1));
  syncs_.Advance(id, NextTick(start_, plane_.components().controllers.hpa_sync_period, earliest));
}

void HpaLoop::OnPodChange(PodId id, const Pod& before) {
  const Pod& pod = snapshot_.pod(id);
  if (!pod.IsActive() && !before.IsActive()) return;
  if (const TargetId target = by_workload_.Reach(workload_index_.Of(pod.cohort)))
    WantSync(target, plane_.now());
}

void HpaLoop::Step(TargetId id, Time now) {
  Target& target = targets_[id];
  const LoadSeries& series = *target.load->series;
  WorkloadIndex::Entry& entry = workload_index_.Edit(target.workload);
  entry.load = series[target.next_step++].value * scenario_.load_factor;
  entry.load_cpu = entry.load * target.load->cpu_millis_per_unit.value_or(0);
  if (target.next_step < series.size()) steps_.Set(id, start_ + series[target.next_step].at);
  WantSync(id, now);
}

double HpaLoop::MostCpuOf(const PodCounts& pods, const HpaMetric& metric) {
  const Dictionary& dictionary = snapshot_.dictionary();
  double total = 0;
  for (const auto& [cohort, count] : pods) {
    const SpecId spec = dictionary[cohort].key.spec;
    const auto [limit, is_new] = cpu_limits_.Reach(spec).try_emplace(metric.container);
    if (is_new) limit->second = CpuLimitOf(Unpack(dictionary, spec), metric.container);
    total += limit->second * count;
  }
  return total;
}

HpaReading HpaLoop::Read(const Target& target, const Object& workload) {
  const WorkloadIndex::Entry& entry = workload_index_[target.workload];
  HpaReading reading{.replicas = workload.Get<Workload>().replicas};
  reading.ready = entry.ready;
  reading.unready = entry.pending + entry.running - entry.ready;
  if (target.load == nullptr) return reading;
  for (const HpaMetric& each : target.metrics) {
    if (!FollowsLoad(each, *target.load) || (target.keda && target.keda->IsCron(each))) continue;
    HpaReading::Metric& metric = reading.metrics.emplace_back();
    metric.target = &each;
    if (each.source != HpaMetric::Source::kResource) {
      metric.total = entry.load * 1000;
    } else if (target.load->cpu_millis_per_unit && entry.ready > 0) {
      metric.total = std::min(entry.load_cpu, MostCpuOf(entry.ready_pods, each));
      if (each.type != HpaMetric::Type::kUtilization) continue;
      metric.requested = requests_.TotalOf(entry.ready_pods, each);
      if (metric.requested.value_or(0) == 0)
        snapshot_.notes().Warn(MissingRequestWarning(entry.name, each));
    }
  }
  return reading;
}

// A cron trigger is a metric with a target of one for each pod.
void HpaLoop::ReadCron(const Target& target, const KedaScaler& keda, Time now,
                       HpaReading& reading) {
  static const HpaMetric kOneEach{.source = HpaMetric::Source::kExternal,
                                  .type = HpaMetric::Type::kAverageValue,
                                  .value = 1000};
  const std::optional<int> replicas = keda.CronReplicas(now);
  if (!replicas) return;
  // Without a load, the other triggers go on asking for the replicas that they did at the start.
  const int by_others =
      target.load == nullptr && keda.HasOtherTriggers() ? target.first_replicas : 0;
  reading.metrics.push_back({&kOneEach, std::max(*replicas, by_others) * kOneEach.value});
}

void HpaLoop::Rescale(TargetId id, int replicas, std::string reason, Time now) {
  const Target& target = targets_[id];
  log_.Tell("Rescale", workload_index_[target.workload].name, std::move(reason), replicas);
  snapshot_.SetReplicas(target.key, replicas);
  plane_.controllers().control().Touch(target.key);
  WantSync(id, now);
}

void HpaLoop::Scale(const ObjectKey& workload, int replicas) {
  const TargetId id = TargetOf(workload);
  if (const auto& hpa = targets_[id].hpa)
    replicas = std::min(std::max(replicas, hpa->spec().min_replicas()), hpa->spec().max_replicas());
  if (replicas != snapshot_.objects().Find(workload)->Get<Workload>().replicas)
    Rescale(id, replicas, "from outside", plane_.now());
}

void HpaLoop::Describe(WorkloadId id, results::SimulationState::Workload& row) const {
  row.set_replicas(row.pending_count() + row.running_count());
  if (!by_workload_.Has(id) || !by_workload_[id]) return;
  const Target& target = targets_[by_workload_[id]];
  if (const Object* workload = snapshot_.objects().Find(target.key);
      workload != nullptr && HasReplicas(target.key.kind))
    row.set_replicas(workload->Get<Workload>().replicas);
  if (!target.hpa) return;
  row.set_min_replicas(target.hpa->spec().min_replicas());
  row.set_max_replicas(target.hpa->spec().max_replicas());
}

void HpaLoop::Sync(TargetId id, Time now) {
  Target& target = targets_[id];
  target.synced = now;
  const Object* workload = snapshot_.objects().Find(target.key);
  if (workload == nullptr || !target.hpa)
    workload_index_.Edit(target.workload).wants_too_many = false;
  if (workload == nullptr || !scenario_.runs_hpas) return;
  if (!std::exchange(target.is_checked, true)) WarnOfGaps(target);
  const int replicas = workload->Get<Workload>().replicas;
  if (target.first_replicas < 0) target.first_replicas = replicas;
  if (target.keda) {
    const bool has_work = target.load != nullptr ? workload_index_[target.workload].load > 0
                                                 : target.first_replicas > 0;
    const int wanted = target.keda->Sync(replicas, has_work, now);
    WantSync(id, target.keda->NextWake(now));
    if (wanted != replicas)
      return Rescale(id, wanted, fmt::format("from {}, by KEDA", Counted(replicas, "replica")),
                     now);
  }
  if (!target.hpa) return;

  HpaReading reading = Read(target, *workload);
  if (target.keda) ReadCron(target, *target.keda, now, reading);
  const HorizontalScaler::Decision decision = target.scaler.Sync(*target.hpa, reading, now);
  WantSync(id, plane_.components().run.skips_idle_loops ? target.scaler.NextWake() : now);
  const int most = target.hpa->spec().max_replicas();
  workload_index_.Edit(target.workload).wants_too_many =
      decision.replicas == most && decision.recommended > most;
  if (decision.replicas == replicas) return;
  std::string reason;
  if (log_.has_sink()) {
    reason = fmt::format("from {}; its metric is at {:.0f}% of its target, which asks for {}",
                         Counted(replicas, "replica"), 100 * decision.ratio, decision.recommended);
  }
  Rescale(id, decision.replicas, std::move(reason), now);
}

void HpaLoop::RunOnce(Time now) {
  while (const std::optional<TargetId> id = steps_.TakeDue(now)) Step(*id, now);
  while (const std::optional<TargetId> id = syncs_.TakeDue(now)) Sync(*id, now);
}

}  // namespace plimsoll
