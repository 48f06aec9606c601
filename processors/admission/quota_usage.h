#pragma once

#include <string_view>

#include <plimsoll/cluster/compile/requests.h>
#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/proto/policy.pb.h>

// What pods use of ResourceQuotas, and the upkeep of `status.used`.
namespace plimsoll::admission {

// Whether all of the quota's scopes match such a pod.
bool IsInScope(const kube::ResourceQuota& quota, const kube::PodSpec& spec);

// Whether pods are what that key of a quota limits, rather than services, say.
bool LimitsPods(std::string_view key);

// What a pod that has not finished uses, under every key that a quota may have for it.
Quantities QuotaUsage(const kube::PodSpec& spec);

// See Admission::Charge and Admission::RecountQuotas.
void ChargeQuotas(Snapshot& snapshot, const kube::Pod& pod, int sign);
void RecountQuotas(Snapshot& snapshot);

}  // namespace plimsoll::admission
