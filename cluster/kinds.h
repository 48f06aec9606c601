#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace google::protobuf {
class Message;
}

namespace plimsoll {

// The kinds of object that bear on a decision. All others are skipped.
enum class Kind : std::uint8_t {
  kNamespace,
  kNodeGroup,
  kNode,
  kPod,
  kDeployment,
  kReplicaSet,
  kStatefulSet,
  kDaemonSet,
  kJob,
  kCronJob,
  kReplicationController,
  kService,
  kHorizontalPodAutoscaler,
  kVerticalPodAutoscaler,
  kPodDisruptionBudget,
  kPriorityClass,
  kRuntimeClass,
  kLimitRange,
  kResourceQuota,
  kPersistentVolumeClaim,
  kPersistentVolume,
  kStorageClass,
  kCsiNode,
  kCsiDriver,
  kCsiStorageCapacity,
  kConfigMap,
  kSchedulerConfiguration,
  kAdmissionConfiguration,
  kDeschedulerPolicy,
  kMutatingWebhookConfiguration,
  kValidatingWebhookConfiguration,
  kMutatingAdmissionPolicy,
  kValidatingAdmissionPolicy,
  kEksctlConfig,
  kMachineDeployment,
  kMachineSet,
  kMachinePool,
  kOpenShiftMachineSet,
  kMachineAutoscaler,
};

struct KindInfo {
  enum class Scope : std::uint8_t { kCluster, kNamespace, kFile };  // kFile: it needs no name.

  Kind kind;
  std::string_view name;
  std::string_view api_version;
  std::string_view short_name;  // kubectl's, if it has one.
  Scope scope;
  const google::protobuf::Message* prototype;
};

std::span<const KindInfo> Kinds();
const KindInfo& InfoOf(Kind kind);

// "PriorityClasses".
std::string PluralOf(Kind kind);
// "priorityclasses.scheduling.k8s.io".
std::string ResourceNameOf(Kind kind);

// The kind of that name in the API group of `api_version`, since custom resources reuse names such
// as Node, Job and Service. An empty `api_version` stands for any.
std::optional<Kind> FindKind(std::string_view name, std::string_view api_version);

// The kind that a user means by "deploy", "deployments.apps" or "Deployment".
std::optional<Kind> FindKindAsKubectl(std::string_view spelling);

}  // namespace plimsoll
