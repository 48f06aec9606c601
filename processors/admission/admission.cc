#include <plimsoll/processors/admission/admission.h>
#include <plimsoll/processors/admission/defaulting.h>
#include <plimsoll/processors/admission/plugin_choice.h>
#include <plimsoll/processors/admission/quota_usage.h>
#include <plimsoll/processors/admission/validation.h>

namespace plimsoll {
namespace {

constexpr const char* kValidation = "Validation";

}  // namespace

Admission::Admission(Snapshot& snapshot, const AdmissionOptions& options,
                     const AdmissionRegistry& registry)
    : snapshot_(snapshot) {
  for (const std::string& name :
       admission::ChoosePlugins(registry.Names(), options, snapshot.notes())) {
    steps_.push_back({name, (*registry.Find(name))(snapshot, options)});
  }
}

std::optional<Refusal> Admission::FirstRefusal(auto ask) {
  for (const Step& step : steps_) {
    if (Objection reason = ask(*step.plugin)) return Refusal{step.name, std::move(*reason)};
  }
  return std::nullopt;
}

std::optional<Refusal> Admission::Admit(kube::Pod& pod) {
  admission::SetDefaults(*pod.mutable_spec());
  if (auto refusal = FirstRefusal([&](AdmissionPlugin& plugin) { return plugin.Mutate(pod); })) {
    return refusal;
  }
  if (Objection reason = admission::Validate(pod, snapshot_.dictionary())) {
    return Refusal{kValidation, std::move(*reason)};
  }
  return FirstRefusal([&](AdmissionPlugin& plugin) { return plugin.Validate(pod); });
}

std::optional<Refusal> Admission::Admit(kube::PriorityClass& priority_class) {
  admission::SetDefaults(priority_class);
  if (Objection reason = admission::Validate(priority_class, snapshot_.cluster())) {
    return Refusal{kValidation, std::move(*reason)};
  }
  return FirstRefusal(
      [&](AdmissionPlugin& plugin) { return plugin.ValidatePriorityClass(priority_class); });
}

bool Admission::DependsOnSiblings(const kube::Pod& pod) const {
  return std::ranges::any_of(steps_,
                             [&](const Step& step) { return step.plugin->DependsOnSiblings(pod); });
}

void Admission::Charge(const kube::Pod& pod, int sign) {
  admission::ChargeQuotas(snapshot_, pod, sign);
}

void Admission::RecountQuotas() { admission::RecountQuotas(snapshot_); }

}  // namespace plimsoll
