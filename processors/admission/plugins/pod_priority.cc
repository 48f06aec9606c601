#include <fmt/core.h>

#include <plimsoll/processors/admission/plugins/plugins.h>
#include <plimsoll/processors/admission/system_classes.h>

namespace plimsoll::admission {
namespace {

// What a class gives its pods.
struct Standing {
  Priority priority = 0;
  std::string preemption_policy = "PreemptLowerPriority";
};

// A pod's priority and preemption policy come from its class, and from nowhere else.
class PodPriorityPlugin final : public BuiltIn {
 public:
  using BuiltIn::BuiltIn;

  Objection Mutate(kube::Pod& pod) override {
    kube::PodSpec& spec = *pod.mutable_spec();
    if (spec.priority_class_name().empty()) {
      if (const auto* fallback = GlobalDefault()) {
        spec.set_priority_class_name(fallback->metadata().name());
      }
    }
    const std::optional<Standing> standing = StandingOf(spec.priority_class_name());
    if (!standing) {
      return fmt::format("no PriorityClass with name {} was found", spec.priority_class_name());
    }
    if (spec.has_priority() && spec.priority() != standing->priority) {
      return Disagreement("integer value of priority", spec.priority(), standing->priority);
    }
    if (spec.has_preemption_policy() && spec.preemption_policy() != standing->preemption_policy) {
      return Disagreement("string value of PreemptionPolicy", spec.preemption_policy(),
                          standing->preemption_policy);
    }
    spec.set_priority(standing->priority);
    spec.set_preemption_policy(standing->preemption_policy);
    return {};
  }

  Objection ValidatePriorityClass(const kube::PriorityClass& candidate) override {
    const kube::PriorityClass* holder = candidate.global_default() ? GlobalDefault() : nullptr;
    if (holder == nullptr || holder->metadata().name() == candidate.metadata().name()) return {};
    return fmt::format("PriorityClass {} is already marked as default. Only one default can exist",
                       holder->metadata().name());
  }

 private:
  template <typename Value>
  static std::string Disagreement(std::string_view what, const Value& stated,
                                  const Value& computed) {
    return fmt::format(
        "the {} ({}) must not be provided in pod spec; priority admission controller computed {} "
        "from the given PriorityClass name",
        what, stated, computed);
  }

  // Null if there is none. Of several, which takes a race, the lowest.
  const kube::PriorityClass* GlobalDefault() const {
    const kube::PriorityClass* lowest = nullptr;
    for (const Object* object : cluster_.objects.OfKind(Kind::kPriorityClass)) {
      const auto& each = object->As<kube::PriorityClass>();
      if (each.global_default() && (lowest == nullptr || each.value() < lowest->value())) {
        lowest = &each;
      }
    }
    return lowest;
  }

  std::optional<Standing> StandingOf(const std::string& class_name) const {
    if (class_name.empty()) return Standing();
    if (const auto* found =
            Find<kube::PriorityClass>(cluster_, Kind::kPriorityClass, "", class_name)) {
      return Standing{found->value(), found->preemption_policy()};
    }
    if (const std::optional<Priority> value = SystemPriority(class_name)) return Standing{*value};
    return std::nullopt;
  }
};

}  // namespace

Plugin PodPriority(Snapshot& snapshot, const AdmissionOptions& options) {
  return std::make_unique<PodPriorityPlugin>(snapshot, options);
}

}  // namespace plimsoll::admission
