#include <algorithm>

#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/controllers/template_hash.h>
#include <plimsoll/engine/timeline/changes/object_validation.h>
#include <plimsoll/processors/admission/name_syntax.h>
#include <plimsoll/processors/admission/objections.h>
#include <plimsoll/processors/admission/validation.h>
#include <plimsoll/proto/policy.pb.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

void ValidateSelector(Snapshot& snapshot, const Object& workload, const Object* old,
                      admission::Objections& objections) {
  Dictionary& dictionary = snapshot.dictionary();
  const CohortId cohort = TemplateCohort(snapshot.cluster(), dictionary, workload);
  const SelectorId id = workload.Get<Workload>().selector;
  if (dictionary[id].matches_nothing) {
    objections.Add("spec.selector: Required value");
  } else if (dictionary[id].MatchesEverything()) {
    objections.Add("spec.selector: Invalid value: empty selector is invalid");
  } else if (!dictionary[id].Matches(dictionary[dictionary[cohort].labels])) {
    objections.Add(
        "spec.template.metadata.labels: Invalid value: `selector` does not match template "
        "`labels`");
  } else if (old != nullptr && old->Get<Workload>().selector != id) {
    objections.Add("spec.selector: Invalid value: field is immutable");
  }
}

void ValidateStrategy(const kube::Workload::Strategy& strategy, admission::Objections& objections) {
  if (!strategy.type().empty()) {
    objections.UnlessOneOf("spec.strategy", strategy.type(), {"Recreate", "RollingUpdate"});
  }
  if (strategy.type() == "Recreate" && strategy.has_rolling_update()) {
    objections.Forbidden("spec.strategy.rollingUpdate",
                         "may not be specified when strategy `type` is 'Recreate'");
  }
  const auto is_zero = [](const kube::IntOrPercent& value) {
    return value.text() == "0" || value.text() == "0%";
  };
  const kube::Workload::RollingUpdate& limits = strategy.rolling_update();
  if (is_zero(limits.max_surge()) && is_zero(limits.max_unavailable())) {
    objections.Invalid("spec.strategy.rollingUpdate.maxUnavailable",
                       limits.max_unavailable().text(), "may not be 0 when `maxSurge` is 0");
  }
}

void ValidateStatefulSetUpdate(const kube::Workload::Spec& old, const kube::Workload::Spec& updated,
                               admission::Objections& objections) {
  const auto is_parallel = [](const auto& spec) {
    return spec.pod_management_policy() == "Parallel";
  };
  const auto same_claim = [](const auto& left, const auto& right) {
    return left.metadata().name() == right.metadata().name() &&
           MeanTheSame(left.spec(), right.spec());
  };
  if (is_parallel(old) == is_parallel(updated) && old.service_name() == updated.service_name() &&
      std::ranges::equal(old.volume_claim_templates(), updated.volume_claim_templates(),
                         same_claim)) {
    return;
  }
  objections.Forbidden(
      "spec",
      "updates to statefulset spec for fields other than 'replicas', 'ordinals', "
      "'template', 'updateStrategy', 'revisionHistoryLimit', "
      "'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden");
}

void ValidateJobUpdate(const Object& old, const Object& job, admission::Objections& objections) {
  if (TemplateHash(old) != TemplateHash(job)) {
    objections.Add("spec.template: Invalid value: field is immutable");
  }
  const kube::Workload::Spec& spec = job.As<kube::Workload>().spec();
  const bool is_elastic =
      spec.completion_mode() == "Indexed" && spec.completions() == spec.parallelism();
  const kube::Workload::Spec& live = old.As<kube::Workload>().spec();
  // A Job with neither completions nor parallelism is stored with one of each.
  const int completions = live.has_completions() || live.has_parallelism() ? live.completions() : 1;
  if (!is_elastic && spec.has_completions() && spec.completions() != completions) {
    objections.Add("spec.completions: Invalid value: field is immutable");
  }
}

std::optional<std::string> ObjectionToClassUpdate(const kube::StorageClass& old,
                                                  const kube::StorageClass& updated) {
  admission::Objections objections;
  const auto waits = [](const kube::StorageClass& each) {
    return each.volume_binding_mode() == "WaitForFirstConsumer";
  };
  if (old.provisioner() != updated.provisioner())
    objections.Forbidden("provisioner", "updates to provisioner are forbidden.");
  if (updated.has_volume_binding_mode() && waits(old) != waits(updated))
    objections.Add("volumeBindingMode: Invalid value: field is immutable");
  return objections.Joined();
}

std::optional<std::string> ObjectionToWorkload(Snapshot& snapshot, const Object& workload,
                                               const Object* old) {
  const Kind kind = workload.key.kind;
  const char* path = kind == Kind::kCronJob ? "spec.jobTemplate.spec.template." : "spec.template.";
  if (auto reason = admission::Validate(PodFromTemplate(workload), snapshot.dictionary(), path)) {
    return reason;
  }
  admission::Objections objections;
  const std::string& name = workload.metadata->name();
  // A name that ends in a dash stands for its generateName.
  objections.Invalid("metadata.name", name,
                     admission::CheckSubdomain(name.ends_with('-') ? name + "x" : name));
  // The others get their selector from the API server.
  if (kind != Kind::kJob && kind != Kind::kCronJob && kind != Kind::kReplicationController) {
    ValidateSelector(snapshot, workload, old, objections);
  }
  if (kind == Kind::kDeployment) {
    ValidateStrategy(workload.As<kube::Workload>().spec().strategy(), objections);
  } else if (kind == Kind::kStatefulSet && old != nullptr) {
    ValidateStatefulSetUpdate(old->As<kube::Workload>().spec(),
                              workload.As<kube::Workload>().spec(), objections);
  } else if (kind == Kind::kJob && old != nullptr) {
    ValidateJobUpdate(*old, workload, objections);
  }
  return objections.Joined();
}

}  // namespace

std::optional<std::string> ObjectionTo(Snapshot& snapshot, const Object& object,
                                       const Object* old) {
  const Kind kind = object.key.kind;
  if (IsWorkload(kind)) return ObjectionToWorkload(snapshot, object, old);
  if (kind == Kind::kStorageClass && old != nullptr) {
    return ObjectionToClassUpdate(old->As<kube::StorageClass>(), object.As<kube::StorageClass>());
  }
  if (kind != Kind::kPodDisruptionBudget) return std::nullopt;
  const auto& spec = object.As<kube::PodDisruptionBudget>().spec();
  if (!spec.has_min_available() || !spec.has_max_unavailable()) return std::nullopt;
  return "spec: Invalid value: minAvailable and maxUnavailable cannot be both set";
}

}  // namespace plimsoll
