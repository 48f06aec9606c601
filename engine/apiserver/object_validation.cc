#include <algorithm>
#include <optional>
#include <string_view>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/apiserver/canonical_text.h>
#include <plimsoll/engine/apiserver/claim_validation.h>
#include <plimsoll/engine/apiserver/object_validation.h>
#include <plimsoll/engine/apiserver/outline.h>
#include <plimsoll/engine/apiserver/template_hash.h>
#include <plimsoll/engine/apiserver/template_validation.h>
#include <plimsoll/processors/admission/field_errors.h>
#include <plimsoll/processors/admission/name_syntax.h>
#include <plimsoll/processors/admission/validation.h>
#include <plimsoll/proto/policy.pb.h>
#include <plimsoll/proto/workload.pb.h>

// Follows kubernetes/pkg/apis/apps/validation/validation.go,
// kubernetes/pkg/apis/batch/validation/validation.go,
// kubernetes/pkg/apis/policy/validation/validation.go and
// kubernetes/pkg/apis/storage/validation/validation.go.

namespace plimsoll {
namespace {

void ValidateSelector(Snapshot& snapshot, const Object& workload, const Object* old,
                      admission::FieldErrors& errors) {
  Dictionary& dictionary = snapshot.dictionary();
  const CohortId cohort = TemplateCohort(snapshot.cluster(), dictionary, workload);
  const SelectorId id = workload.Get<Workload>().selector;
  if (dictionary[id].matches_nothing) {
    errors.Add("spec.selector: Required value");
  } else if (dictionary[id].MatchesEverything()) {
    errors.Add("spec.selector: Invalid value: empty selector is invalid");
  } else if (!dictionary[id].Matches(dictionary[dictionary[cohort].labels])) {
    errors.Add(
        "spec.template.metadata.labels: Invalid value: `selector` does not match template "
        "`labels`");
  } else if (old != nullptr && old->Get<Workload>().selector != id) {
    errors.Add("spec.selector: Invalid value: field is immutable");
  }
}

bool IsZeroShare(std::string_view text) { return text == "0" || text == "0%"; }

// Checks a maxSurge or a maxUnavailable, given the path to its `rollingUpdate` inside the spec.
void ValidateShare(const kube::Workload& workload, std::string_view strategy, std::string_view name,
                   std::string_view text, bool may_pass_all, admission::FieldErrors& errors) {
  const std::string field = fmt::format("spec.{}.rollingUpdate.{}", strategy, name);
  const kube::Outline outline = OutlineOf(workload).value_or(kube::Outline());
  const std::string& as_string = MemberAt(outline, {strategy, "rollingUpdate", name}).text();
  if (!text.empty() && !text.ends_with('%') && as_string == text) {
    errors.Invalid(field, text,
                   "a valid percent string must be a numeric string followed by an ending '%'");
  } else if (text.starts_with('-')) {
    errors.Invalid(field, text, "must be greater than or equal to 0");
  } else if (!may_pass_all && text.ends_with('%') &&
             ParseInteger<int>(text.substr(0, text.size() - 1)) > 100) {
    errors.Invalid(field, text, "must not be greater than 100%");
  }
}

void ValidateDeployment(const kube::Workload& deployment, admission::FieldErrors& errors) {
  const kube::Workload::Spec& spec = deployment.spec();
  const kube::Workload::Strategy& strategy = spec.strategy();
  if (!strategy.type().empty()) {
    errors.UnlessOneOf("spec.strategy", strategy.type(), {"Recreate", "RollingUpdate"});
  }
  if (strategy.type() == "Recreate" && strategy.has_rolling_update()) {
    errors.Forbidden("spec.strategy.rollingUpdate",
                     "may not be specified when strategy `type` is 'Recreate'");
  }
  const std::string& surge = strategy.rolling_update().max_surge().text();
  const std::string& unavailable = strategy.rolling_update().max_unavailable().text();
  ValidateShare(deployment, "strategy", "maxUnavailable", unavailable, false, errors);
  ValidateShare(deployment, "strategy", "maxSurge", surge, true, errors);
  if (IsZeroShare(surge) && IsZeroShare(unavailable)) {
    errors.Invalid("spec.strategy.rollingUpdate.maxUnavailable", unavailable,
                   "may not be 0 when `maxSurge` is 0");
  }
  if (spec.progress_deadline_seconds() <= spec.min_ready_seconds()) {
    errors.Add(fmt::format(
        "spec.progressDeadlineSeconds: Invalid value: {}: must be greater than minReadySeconds",
        spec.progress_deadline_seconds()));
  }
}

void ValidateDaemonSet(const kube::Workload& set, admission::FieldErrors& errors) {
  const kube::Workload::Strategy& strategy = set.spec().update_strategy();
  if (strategy.type() == "OnDelete") return;
  const kube::Workload::RollingUpdate& limits = strategy.rolling_update();
  const std::string surge = limits.has_max_surge() ? limits.max_surge().text() : "0";
  const std::string unavailable =
      limits.has_max_unavailable() ? limits.max_unavailable().text() : "1";
  ValidateShare(set, "updateStrategy", "maxUnavailable", unavailable, false, errors);
  ValidateShare(set, "updateStrategy", "maxSurge", surge, false, errors);
  if (!IsZeroShare(surge) && !IsZeroShare(unavailable)) {
    errors.Invalid("spec.updateStrategy.rollingUpdate.maxSurge", surge,
                   "may not be set when maxUnavailable is non-zero");
  } else if (IsZeroShare(surge) && IsZeroShare(unavailable)) {
    errors.Add(
        "spec.updateStrategy.rollingUpdate.maxUnavailable: Required value: cannot be 0 when "
        "maxSurge is 0");
  }
}

void ValidateStatefulSet(const kube::Workload& set, admission::FieldErrors& errors) {
  const kube::Workload::Strategy& strategy = set.spec().update_strategy();
  if (strategy.type() == "OnDelete" && strategy.has_rolling_update()) {
    errors.Add(
        "spec.updateStrategy.rollingUpdate: Invalid value: only allowed for updateStrategy "
        "'RollingUpdate'");
  }
  if (const int partition = strategy.rolling_update().partition(); partition < 0) {
    errors.Add(fmt::format(
        "spec.updateStrategy.rollingUpdate.partition: Invalid value: {}: must be greater than or "
        "equal to 0",
        partition));
  }
}

void ValidateStatefulSetUpdate(const kube::Workload::Spec& old, const kube::Workload::Spec& updated,
                               admission::FieldErrors& errors) {
  const auto is_parallel = [](const auto& spec) {
    return spec.pod_management_policy() == "Parallel";
  };
  const auto same_claim = [](const auto& left, const auto& right) {
    return MeanTheSame(left.metadata(), right.metadata()) && MeanTheSame(left.spec(), right.spec());
  };
  if (is_parallel(old) == is_parallel(updated) && old.service_name() == updated.service_name() &&
      std::ranges::equal(old.volume_claim_templates(), updated.volume_claim_templates(),
                         same_claim)) {
    return;
  }
  errors.Forbidden("spec",
                   "updates to statefulset spec for fields other than 'replicas', 'ordinals', "
                   "'template', 'updateStrategy', 'revisionHistoryLimit', "
                   "'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden");
}

// Until a suspended Job first starts, a queue may change its pods' metadata and where they run.
bool ChangesOnlyWhatAQueueMay(const kube::Workload& old, const kube::Workload& updated,
                              const KubernetesRules& rules) {
  if (!old.spec().suspend() || old.status().has_start_time()) return false;
  const auto fixed_part = [&](const kube::Workload& job) {
    kube::PodSpec spec = job.spec().template_().spec();
    spec.clear_node_selector();
    spec.clear_tolerations();
    spec.clear_scheduling_gates();
    spec.mutable_affinity()->clear_node_affinity();
    if (!rules.suspended_jobs_may_resize) return spec;
    for (auto* containers : {spec.mutable_containers(), spec.mutable_init_containers()}) {
      for (kube::Container& each : *containers) each.clear_resources();
    }
    return spec;
  };
  const std::optional<kube::Outline> before = OutlineOf(old);
  const std::optional<kube::Outline> after = OutlineOf(updated);
  return MeanTheSame(fixed_part(old), fixed_part(updated)) &&
         (!before || !after ||
          DigestsOf(MemberAt(*before, {"template", "spec"})) ==
              DigestsOf(MemberAt(*after, {"template", "spec"})));
}

void ValidateJob(const kube::Workload::Spec& spec, admission::FieldErrors& errors) {
  const bool is_indexed = spec.completion_mode() == "Indexed";
  if (is_indexed && !spec.has_completions())
    errors.Add("spec.completions: Required value: when completion mode is Indexed");
  if (!is_indexed && spec.has_backoff_limit_per_index()) {
    errors.Add(fmt::format(
        "spec.backoffLimitPerIndex: Invalid value: {}: requires indexed completion mode",
        spec.backoff_limit_per_index()));
  }
}

// -1 for a Job that has none. A handwritten Job may lack the default of 1.
int CompletionsOf(const kube::Workload::Spec& spec) {
  if (spec.has_completions()) return spec.completions();
  return spec.has_parallelism() ? -1 : 1;
}

// The API server fills in the status of a rule's condition.
kube::Workload::FailurePolicy WithDefaults(kube::Workload::FailurePolicy policy) {
  for (auto& rule : *policy.mutable_rules()) {
    for (kube::Condition& condition : *rule.mutable_on_pod_conditions()) {
      if (condition.status().empty()) condition.set_status("True");
    }
  }
  return policy;
}

void ValidateJobUpdate(const Object& old, const Object& job, const KubernetesRules& rules,
                       admission::FieldErrors& errors) {
  if (TemplateHash(old) != TemplateHash(job) &&
      !ChangesOnlyWhatAQueueMay(old.As<kube::Workload>(), job.As<kube::Workload>(), rules)) {
    errors.Add("spec.template: Invalid value: field is immutable");
  }
  const kube::Workload::Spec& spec = job.As<kube::Workload>().spec();
  const bool is_elastic =
      spec.completion_mode() == "Indexed" && spec.completions() == spec.parallelism();
  const kube::Workload::Spec& live = old.As<kube::Workload>().spec();
  const auto immutable = [&](std::string_view field, bool is_same) {
    if (!is_same) errors.Add(fmt::format("spec.{}: Invalid value: field is immutable", field));
  };
  immutable("completions", is_elastic || CompletionsOf(spec) == CompletionsOf(live));
  immutable("completionMode",
            (spec.completion_mode() == "Indexed") == (live.completion_mode() == "Indexed"));
  immutable("podFailurePolicy", MeanTheSame(WithDefaults(spec.pod_failure_policy()),
                                            WithDefaults(live.pod_failure_policy())));
  immutable("backoffLimitPerIndex",
            spec.has_backoff_limit_per_index() == live.has_backoff_limit_per_index() &&
                spec.backoff_limit_per_index() == live.backoff_limit_per_index());
  immutable("managedBy", spec.managed_by() == live.managed_by());
}

std::optional<std::string> ValidateClassUpdate(const kube::StorageClass& old,
                                               const kube::StorageClass& updated) {
  admission::FieldErrors errors;
  const auto waits = [](const kube::StorageClass& each) {
    return each.volume_binding_mode() == "WaitForFirstConsumer";
  };
  if (old.provisioner() != updated.provisioner())
    errors.Forbidden("provisioner", "updates to provisioner are forbidden.");
  if (updated.has_volume_binding_mode() && waits(old) != waits(updated))
    errors.Add("volumeBindingMode: Invalid value: field is immutable");
  return errors.Joined();
}

std::optional<std::string> ValidateWorkload(Snapshot& snapshot, const Object& workload,
                                            const Object* old, const KubernetesRules& rules) {
  const Kind kind = workload.key.kind;
  const char* path = kind == Kind::kCronJob ? "spec.jobTemplate.spec.template." : "spec.template.";
  if (auto reason = admission::Validate(PodFromTemplate(workload), snapshot.dictionary(), path)) {
    return reason;
  }
  const std::string spec_path = fmt::format("{}spec.", path);
  admission::FieldErrors template_errors(spec_path);
  ValidateTemplateOfKind(workload, template_errors);
  if (auto reason = template_errors.Joined()) return reason;
  admission::FieldErrors errors;
  const std::string& name = workload.metadata->name();
  // A name that ends in a dash stands for its generateName.
  errors.Invalid("metadata.name", name,
                 admission::CheckSubdomain(name.ends_with('-') ? name + "x" : name));
  // The API server generates or defaults the selector of the kinds that are excluded here.
  if (kind != Kind::kJob && kind != Kind::kCronJob && kind != Kind::kReplicationController) {
    ValidateSelector(snapshot, workload, old, errors);
  }
  if (kind == Kind::kDeployment) {
    ValidateDeployment(workload.As<kube::Workload>(), errors);
  } else if (kind == Kind::kDaemonSet) {
    ValidateDaemonSet(workload.As<kube::Workload>(), errors);
  } else if (kind == Kind::kStatefulSet) {
    ValidateStatefulSet(workload.As<kube::Workload>(), errors);
    if (old != nullptr) {
      ValidateStatefulSetUpdate(old->As<kube::Workload>().spec(),
                                workload.As<kube::Workload>().spec(), errors);
    }
  } else if (kind == Kind::kJob) {
    ValidateJob(workload.As<kube::Workload>().spec(), errors);
    if (old != nullptr) ValidateJobUpdate(*old, workload, rules, errors);
  }
  return errors.Joined();
}

}  // namespace

std::optional<std::string> ValidateObject(Snapshot& snapshot, const Object& object,
                                          const Object* old, const KubernetesRules& rules) {
  const Kind kind = object.key.kind;
  // Only its controller validates a Rollout, and its pods go through admission.
  if (kind == Kind::kRollout) return std::nullopt;
  if (IsWorkload(kind)) return ValidateWorkload(snapshot, object, old, rules);
  if (kind == Kind::kStorageClass && old != nullptr) {
    return ValidateClassUpdate(old->As<kube::StorageClass>(), object.As<kube::StorageClass>());
  }
  if (kind == Kind::kResourceClaim || kind == Kind::kResourceClaimTemplate)
    return ValidateDeviceClaim(snapshot, object, old);
  if (kind != Kind::kPodDisruptionBudget) return std::nullopt;
  const auto& spec = object.As<kube::PodDisruptionBudget>().spec();
  if (!spec.has_min_available() || !spec.has_max_unavailable()) return std::nullopt;
  return "spec: Invalid value: minAvailable and maxUnavailable cannot be both set";
}

}  // namespace plimsoll
