#pragma once

#include <map>

#include <plimsoll/base/cron.h>
#include <plimsoll/engine/simulation/actor.h>
#include <plimsoll/engine/simulation/event_log.h>
#include <plimsoll/engine/timeline/control_plane.h>

namespace plimsoll {

// Starts each CronJob's Jobs on schedule.
class CronLoop final : public Actor {
 public:
  // The arguments outlive it. Throws InputError.
  CronLoop(ControlPlane& plane, EventLog& log) : plane_(plane), log_(log) { NoteObjects(); }

  void RunOnce(Time now) override;
  Time NextWake() const override { return wake_; }
  // Objects have changed, so it reads the schedules again. Throws InputError.
  void NoteObjects();

 private:
  struct Entry {
    CronSchedule schedule;
    Time next;
    Time owed = kNever;  // The latest run that has not started, since an earlier Job forbids it.
  };

  ControlPlane& plane_;
  EventLog& log_;
  std::map<ObjectKey, Entry> entries_;
  Time wake_ = kNever;
  bool owes_any_ = false;
};

}  // namespace plimsoll
