#include <limits>
#include <set>

#include <plimsoll/cluster/compile/selectors.h>
#include <plimsoll/cluster/compile/shape.h>
#include <plimsoll/processors/admission/field_errors.h>
#include <plimsoll/processors/admission/name_syntax.h>
#include <plimsoll/processors/admission/pod_resources.h>
#include <plimsoll/processors/admission/validation.h>

// Follows kubernetes/pkg/apis/core/validation/validation.go.

namespace plimsoll::admission {
namespace {

void ValidateLabels(std::string_view field, const Repeated<kube::Entry>& labels,
                    FieldErrors& errors) {
  for (const kube::Entry& label : labels) {
    errors.Invalid(field, label.key(), CheckLabelKey(label.key()));
    errors.Invalid(field, label.value(), CheckLabelValue(label.value()));
  }
}

Objection CheckResourceName(std::string_view resource) {
  if (resource.find('/') != std::string_view::npos) return CheckLabelKey(resource);
  if (IsCpuOrMemory(resource) || resource == "ephemeral-storage" || IsHugePages(resource))
    return {};
  return "must be a standard resource for containers";
}

Objection CheckAmount(std::string_view resource, Quantity quantity) {
  if (quantity < Quantity()) return "must be greater than or equal to 0";
  if (IsExtendedResource(resource) && !quantity.IsWhole()) return "must be an integer";
  return {};
}

void ValidateAmounts(std::string_view field, const Quantities& amounts, FieldErrors& errors) {
  for (const auto& [resource, quantity] : amounts) {
    const std::string place = fmt::format("{}[{}]", field, resource);
    errors.Invalid(place, resource, CheckResourceName(resource));
    errors.Invalid(place, Spelling(resource, quantity), CheckAmount(resource, quantity));
  }
}

void ValidateResources(const std::string& field, const kube::Resources& resources,
                       FieldErrors& errors) {
  const auto [requests, limits] = RequirementsOf(resources);
  ValidateAmounts(field + ".limits", limits, errors);
  ValidateAmounts(field + ".requests", requests, errors);
  for (const auto& [resource, request] : requests) {
    const bool is_exact = IsExtendedResource(resource) || IsHugePages(resource);
    const auto limit = limits.find(resource);
    if (limit == limits.end()) {
      if (!is_exact) continue;
      errors.Add(field +
                 ".limits: Required value: Limit must be set for non overcommitable resources");
    } else if (is_exact ? request != limit->second : request > limit->second) {
      errors.Invalid(
          field + ".requests", Spelling(resource, request),
          fmt::format("must be {} {} limit of {}", is_exact ? "equal to" : "less than or equal to",
                      resource, Spelling(resource, limit->second)));
    }
  }
  const auto requests_any = [&](auto is_such) {
    return std::ranges::any_of(resources.requests(), is_such, &kube::Amount::key);
  };
  if (requests_any(IsHugePages) && !requests_any(IsCpuOrMemory)) {
    errors.Forbidden(field, "HugePages require cpu or memory");
  }
}

void ValidateContainers(const kube::PodSpec& spec, FieldErrors& errors) {
  if (spec.containers().empty()) errors.Add("spec.containers: Required value");
  std::set<std::string_view> names;
  const auto validate = [&](std::string_view list, const Repeated<kube::Container>& containers) {
    for (int i = 0; i < containers.size(); ++i) {
      const std::string field = fmt::format("spec.{}[{}]", list, i);
      ValidateResources(field + ".resources", containers[i].resources(), errors);
      if (const std::string& name = containers[i].name(); !names.insert(name).second) {
        errors.Add(fmt::format("{}.name: Duplicate value: {}", field, Quoted(name)));
      }
    }
  };
  validate("containers", spec.containers());
  validate("initContainers", spec.init_containers());
}

void ValidatePodLevelResources(const kube::PodSpec& spec, FieldErrors& errors) {
  if (!spec.has_resources()) return;
  ValidateResources("spec.resources", spec.resources(), errors);
  Quantities needed = ContainerTotals(spec).requests;
  for (const auto& [resource, request] : ToQuantities(spec.resources().requests())) {
    if (request >= needed[resource]) continue;
    errors.Invalid(fmt::format("spec.resources.requests[{}]", resource),
                   Spelling(resource, request),
                   "must be greater than or equal to aggregate container requests of " +
                       Spelling(resource, needed[resource]));
  }
}

void ValidateToleration(const std::string& field, const kube::Toleration& toleration,
                        FieldErrors& errors) {
  const std::string& op = toleration.operator_();
  const std::string& value = toleration.value();
  if (!toleration.key().empty()) {
    errors.Invalid(field + ".key", toleration.key(), CheckLabelKey(toleration.key()));
  } else if (op != "Exists") {
    errors.Invalid(field + ".operator", op,
                   "operator must be Exists when `key` is empty, which means \"match all "
                   "values and all keys\"");
  }
  if (toleration.has_toleration_seconds() && toleration.effect() != "NoExecute") {
    errors.Invalid(field + ".effect", toleration.effect(),
                   "effect must be 'NoExecute' when `tolerationSeconds` is set");
  }
  // The API server, too, reports an invalid value under the field `operator`.
  if (op.empty() || op == "Equal") {
    errors.Invalid(field + ".operator", value, CheckLabelValue(value));
  } else if (op == "Exists" && !value.empty()) {
    errors.Invalid(field + ".operator", value, "value must be empty when `operator` is 'Exists'");
  } else {
    errors.UnlessOneOf(field + ".operator", op, {"Equal", "Exists"});
  }
  if (!toleration.effect().empty()) {
    errors.UnlessOneOf(field + ".effect", toleration.effect(),
                       {"NoSchedule", "PreferNoSchedule", "NoExecute"});
  }
}

void ValidateDeadline(const kube::PodSpec& spec, FieldErrors& errors) {
  constexpr std::int64_t kLongest = std::numeric_limits<std::int32_t>::max();
  const std::int64_t seconds = spec.active_deadline_seconds();
  if (!spec.has_active_deadline_seconds() || (seconds >= 1 && seconds <= kLongest)) return;
  errors.Add(fmt::format(
      "spec.activeDeadlineSeconds: Invalid value: {}: must be between 1 and {}, inclusive", seconds,
      kLongest));
}

// Compiling a pod validates its affinity and spread, so those rules are not repeated here.
Objection TryCompiling(const kube::Pod& pod, Dictionary& dictionary) {
  const LabelSet labels = CompileLabels(pod.metadata().labels(), dictionary);
  try {
    CompileShape(pod.spec(), nullptr, {dictionary.Intern(pod.metadata().namespace_()), labels},
                 dictionary);
  } catch (const InputError& error) {
    return fmt::format("spec.{}: Invalid value: {}", error.field(), error.problem());
  }
  return {};
}

}  // namespace

Objection Validate(const kube::Pod& pod, Dictionary& dictionary, std::string_view path) {
  const kube::PodSpec& spec = pod.spec();
  FieldErrors errors(path);
  ValidateLabels("metadata.labels", pod.metadata().labels(), errors);
  ValidateContainers(spec, errors);
  ValidatePodLevelResources(spec, errors);
  ValidateLabels("spec.nodeSelector", spec.node_selector(), errors);
  ValidateDeadline(spec, errors);
  for (int i = 0; i < spec.tolerations_size(); ++i) {
    ValidateToleration(fmt::format("spec.tolerations[{}]", i), spec.tolerations(i), errors);
  }
  ValidateAmounts("spec.overhead.limits", ToQuantities(spec.overhead()), errors);
  if (Objection reason = errors.Joined()) return reason;
  errors.Add(TryCompiling(pod, dictionary));
  return errors.Joined();
}

}  // namespace plimsoll::admission
