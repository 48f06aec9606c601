#include <plimsoll/cluster/compile/cohort.h>
#include <plimsoll/cluster/compile/devices.h>
#include <plimsoll/cluster/compile/node.h>
#include <plimsoll/cluster/compile/object.h>
#include <plimsoll/cluster/compile/selectors.h>
#include <plimsoll/cluster/compile/storage.h>
#include <plimsoll/cluster/compile/usage.h>
#include <plimsoll/proto/karpenter.pb.h>
#include <plimsoll/proto/policy.pb.h>
#include <plimsoll/proto/usage.pb.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

SelectorId CompileSpecSelector(const auto& spec, Dictionary& dictionary) {
  return dictionary.Intern(WithinField("spec.selector", [&] {
    return CompileSelector(spec.has_selector(), spec.selector(), dictionary);
  }));
}

SelectorId CompilePairSelector(const Repeated<kube::Entry>& pairs, Dictionary& dictionary) {
  return dictionary.Intern(pairs.empty() ? Selector::Nothing()
                                         : CompileSelector(pairs, dictionary));
}

Workload CompileWorkload(const auto& source, SelectorId selector, Dictionary& dictionary) {
  if (source.spec().replicas() < 0) throw InputError("spec.replicas", "must not be negative");
  return {CompileController(source.metadata(), dictionary), selector, source.spec().replicas()};
}

Object::Model CompileModel(const Object& object, Dictionary& dictionary) {
  switch (object.key.kind) {
    case Kind::kNamespace: {
      LabelSet labels = CompileLabels(object.metadata->labels(), dictionary);
      // The API server adds this label to every Namespace, so manifests leave it out.
      labels.Set(dictionary.Intern("kubernetes.io/metadata.name"), object.key.name);
      return dictionary.Intern(std::move(labels));
    }
    case Kind::kDeployment:
    case Kind::kRollout:
    case Kind::kReplicaSet:
    case Kind::kStatefulSet:
    case Kind::kDaemonSet:
    case Kind::kJob:
    case Kind::kCronJob: {
      const auto& source = object.As<kube::Workload>();
      return CompileWorkload(source, CompileSpecSelector(source.spec(), dictionary), dictionary);
    }
    case Kind::kReplicationController: {
      const auto& source = object.As<kube::ReplicationController>();
      return CompileWorkload(source, CompilePairSelector(source.spec().selector(), dictionary),
                             dictionary);
    }
    case Kind::kService:
      return CompilePairSelector(object.As<kube::Service>().spec().selector(), dictionary);
    case Kind::kPodDisruptionBudget:
      return CompileSpecSelector(object.As<kube::PodDisruptionBudget>().spec(), dictionary);
    case Kind::kPersistentVolumeClaim:
      return CompileClaim(object.As<kube::PersistentVolumeClaim>(), dictionary);
    case Kind::kPersistentVolume:
      return CompileVolume(object.As<kube::PersistentVolume>(), dictionary);
    case Kind::kStorageClass:
      return CompileStorageClass(object.As<kube::StorageClass>(), dictionary);
    case Kind::kCsiStorageCapacity:
      return CompileStorageCapacity(object.As<kube::CSIStorageCapacity>(), dictionary);
    case Kind::kPodMetrics:
      return dictionary.Intern(CompileLabels(object.metadata->labels(), dictionary));
    case Kind::kWorkloadUsage:
      CheckUsage(object.As<kube::WorkloadUsage>());
      return {};
    case Kind::kResourceSlice:
      WithinField("spec", [&] { CheckSlice(object.As<kube::ResourceSlice>().spec(), dictionary); });
      return {};
    case Kind::kResourceClaim:
      return CompileDeviceClaim(object.As<kube::ResourceClaim>(), dictionary);
    case Kind::kResourceClaimTemplate:
      return WithinField("spec.spec", [&] {
        return CompileClaimSpec(object.As<kube::ResourceClaimTemplate>().spec().spec(), dictionary);
      });
    case Kind::kNodeClaim:
      return dictionary.InternIfAny(object.As<kube::NodeClaim>().status().provider_id());
    case Kind::kCsiNode:
      return CompileDrivers(object.As<kube::CSINode>(), dictionary);
    default:
      return {};
  }
}

}  // namespace

std::shared_ptr<const google::protobuf::Message> CurrentMessage(const Object& object) {
  const auto* workload = std::get_if<Workload>(&object.model);
  if (workload == nullptr) return object.message;
  const auto updated = [&]<typename Message>(
                           const Message& old) -> std::shared_ptr<const google::protobuf::Message> {
    if (old.spec().replicas() == workload->replicas) return object.message;
    auto message = std::make_shared<Message>(old);
    message->mutable_spec()->set_replicas(workload->replicas);
    return message;
  };
  return object.key.kind == Kind::kReplicationController
             ? updated(object.As<kube::ReplicationController>())
             : updated(object.As<kube::Workload>());
}

const kube::ObjectMeta& MetadataOf(const google::protobuf::Message& message) {
  return static_cast<const kube::ObjectMeta&>(
      message.GetReflection()->GetMessage(message, message.GetDescriptor()->FindFieldByNumber(1)));
}

kube::ObjectMeta& MutableMetadataOf(google::protobuf::Message& message) {
  return static_cast<kube::ObjectMeta&>(*message.GetReflection()->MutableMessage(
      &message, message.GetDescriptor()->FindFieldByNumber(1)));
}

Object CompileObject(Kind kind, std::shared_ptr<const google::protobuf::Message> message,
                     Dictionary& dictionary) {
  const kube::ObjectMeta& metadata = MetadataOf(*message);
  Object object{
      .key = {kind, dictionary.Intern(metadata.namespace_()), dictionary.Intern(metadata.name())},
      .message = std::move(message),
      .metadata = &metadata};
  object.model = CompileModel(object, dictionary);
  return object;
}

}  // namespace plimsoll
