#include <vector>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/batch_keys.h>
#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/simulation/unmodelled_holds.h>
#include <plimsoll/proto/policy.pb.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

std::string QueueWarning(std::string_view queue, bool is_held) {
  return fmt::format(
      is_held
          ? fmt::runtime("Kueue is not modelled, so what waits in its queue {} does not start")
          : fmt::runtime(
                "Kueue is not modelled, so these start at once, without quota from its queue {}"),
      queue);
}

}  // namespace

void UnmodelledHolds::AddRequest(std::string_view request, const std::string& name) {
  names_[fmt::format("ProvisioningRequests are not modelled, so the pods that wait for {} are "
                     "scaled up for one by one",
                     request)]
      .insert(name);
}

void UnmodelledHolds::Add(const Object& object, bool is_applied) {
  const Kind kind = object.key.kind;
  if (kind == Kind::kResourceQuota) {
    for (const kube::Amount& limit : object.As<kube::ResourceQuota>().spec().hard()) {
      if (limit.key().find("resource.k8s.io") != std::string::npos)
        names_["Limits on devices and ResourceClaims are not enforced in"].insert(
            snapshot_.cluster().NameOf(object.key));
    }
  }
  if (!IsWorkload(kind) || kind == Kind::kReplicationController) return;
  const bool is_suspended = kind == Kind::kJob && object.As<kube::Workload>().spec().suspend();
  const kube::ObjectMeta& of_pods = PodTemplateOf(object).metadata();
  const std::string* queue = FindValue(object.metadata->labels(), kKueueQueueLabel);
  if (queue == nullptr) queue = FindValue(of_pods.labels(), kKueueQueueLabel);
  if (queue != nullptr && (is_applied || is_suspended))
    names_[QueueWarning(*queue, is_suspended)].insert(snapshot_.cluster().NameOf(object.key));
  for (const std::string_view key :
       {kProvisioningRequestAnnotation, kOldProvisioningRequestAnnotation}) {
    if (const std::string* request = is_applied ? FindValue(of_pods.annotations(), key) : nullptr)
      AddRequest(*request, snapshot_.cluster().NameOf(object.key));
  }
}

void UnmodelledHolds::Add(PodId pod, bool is_applied) {
  const Dictionary& dictionary = snapshot_.dictionary();
  const Cohort& cohort = snapshot_.cohort(pod);
  if (const Symbol queue = dictionary[cohort.labels].Get(dictionary.Find(kKueueQueueLabel));
      queue && (is_applied || cohort.shape->gated))
    names_[QueueWarning(dictionary[queue], cohort.shape->gated)].insert(
        OwnerNameOf(snapshot_.cluster(), pod));
  for (const std::string_view key :
       {kProvisioningRequestAnnotation, kOldProvisioningRequestAnnotation}) {
    if (const Symbol request = dictionary[cohort.annotations].Get(dictionary.Find(key)))
      AddRequest(dictionary[request], OwnerNameOf(snapshot_.cluster(), pod));
  }
}

void UnmodelledHolds::Warn() {
  for (const auto& [start, names] : names_)
    snapshot_.notes().Warn(fmt::format("{}: {}.", start, ListOf(names)));
}

}  // namespace plimsoll
