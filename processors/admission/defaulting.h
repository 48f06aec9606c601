#pragma once

#include <plimsoll/proto/policy.pb.h>

// What the API server fills in as it decodes an object, before any plugin sees it.
namespace plimsoll::admission {

// For a pod, and never for a workload's template.
void SetDefaults(kube::PodSpec& spec);
void SetDefaults(kube::PriorityClass& priority_class);
void SetDefaults(kube::LimitRange::Item& item);

}  // namespace plimsoll::admission
