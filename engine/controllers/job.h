#pragma once

#include <plimsoll/engine/controllers/pod_control.h>

namespace plimsoll {

namespace kube {
class Workload;
}

// Adds to a new Job's template the labels that the API server does.
void LabelJobPods(kube::Workload& job);

// How many pods a Job runs at once, from here on.
int PodsWantedByJob(const Object& job);

void SyncJob(PodControl& control, const Object& job);

// The pod has succeeded. A CronJob's Job that is thereby done is forgotten.
void CompleteJobPod(PodControl& control, PodId pod);

// What a CronJob does at a scheduled time. Returns whether it started a Job.
bool TriggerCronJob(PodControl& control, const Object& cron_job);

}  // namespace plimsoll
