#include <plimsoll/engine/controllers/job.h>
#include <plimsoll/engine/simulation/cron_loop.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {

void CronLoop::NoteObjects() {
  const Cluster& cluster = plane_.snapshot().cluster();
  const std::map<ObjectKey, Entry> old = std::exchange(entries_, {});
  wake_ = kNever;
  for (const Object* object : cluster.objects.OfKind(Kind::kCronJob)) {
    const kube::Workload::Spec& spec = object->As<kube::Workload>().spec();
    if (spec.suspend()) continue;
    const CronSchedule schedule = cluster.WithinObject(*object, [&] {
      return WithinField("spec.schedule",
                         [&] { return CronSchedule(spec.schedule(), spec.time_zone()); });
    });
    Entry entry{schedule, schedule.After(plane_.now())};
    if (const auto known = old.find(object->key); known != old.end()) {
      entry.owed = known->second.next <= plane_.now() ? known->second.next : known->second.owed;
    }
    owes_any_ |= entry.owed != kNever;
    wake_ = std::min(wake_, entry.next);
    entries_.emplace(object->key, entry);
  }
}

void CronLoop::RunOnce(Time now) {
  if (now < wake_ && !owes_any_) return;
  wake_ = kNever;
  owes_any_ = false;
  for (auto& [key, entry] : entries_) {
    if (entry.next <= now) entry.owed = std::exchange(entry.next, entry.schedule.After(now));
    wake_ = std::min(wake_, entry.next);
    if (entry.owed == kNever) continue;
    const Object& cron_job = *plane_.snapshot().objects().Find(key);
    const kube::Workload::Spec& spec = cron_job.As<kube::Workload>().spec();
    if (spec.has_starting_deadline_seconds() &&
        SecondsOf(now - entry.owed) > static_cast<double>(spec.starting_deadline_seconds())) {
      entry.owed = kNever;
    } else if (TriggerCronJob(plane_.controllers().control(), cron_job)) {
      if (log_.is_heard())
        log_.Tell("JobStarted", plane_.snapshot().cluster().NameOf(key),
                  "scheduled for " + FormatTime(entry.owed));
      entry.owed = kNever;
    }
    owes_any_ |= entry.owed != kNever;
  }
}

}  // namespace plimsoll
