#pragma once

#include <string_view>

// Why a node stays, under the autoscaler's names.
namespace plimsoll::stays {

// Because of the node.
inline constexpr std::string_view kStarting = "NodeStarting";  // The autoscaler records nothing.
inline constexpr std::string_view kNotAutoscaled = "NotAutoscaled";
inline constexpr std::string_view kGroupAtMinimum = "NodeGroupMinSizeReached";
inline constexpr std::string_view kBeingDeleted = "CurrentlyBeingDeleted";
inline constexpr std::string_view kDisabled = "ScaleDownDisabledAnnotation";
inline constexpr std::string_view kUnreadyDisabled = "ScaleDownUnreadyDisabled";
inline constexpr std::string_view kNoAllocatable = "UnexpectedError";
inline constexpr std::string_view kNotUnderutilized = "NotUnderutilized";
inline constexpr std::string_view kBlockedByPod = "BlockedByPod";
inline constexpr std::string_view kNoPlace = "NoPlaceToMovePods";
inline constexpr std::string_view kClusterAtMinimum = "MinimalResourceLimitExceeded";

// Because of a pod.
inline constexpr std::string_view kControllerNotFound = "ControllerNotFound";
inline constexpr std::string_view kMinReplicas = "MinReplicasReached";
inline constexpr std::string_view kOnCompletion = "BlockedByOnCompletionPod";
inline constexpr std::string_view kNotReplicated = "NotReplicated";
inline constexpr std::string_view kSystemPod = "UnmovableKubeSystemPod";
inline constexpr std::string_view kNotSafeToEvict = "NotSafeToEvictAnnotation";
inline constexpr std::string_view kLocalStorage = "LocalStorageRequested";
inline constexpr std::string_view kBudget = "NotEnoughPdb";

}  // namespace plimsoll::stays
