#include <map>

#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/processors/admission/configuration.h>
#include <plimsoll/processors/admission/name_syntax.h>
#include <plimsoll/processors/admission/objections.h>
#include <plimsoll/processors/admission/plugins/plugins.h>

namespace plimsoll::admission {
namespace {

// "key=value,key=value". It is not a label selector: nothing but `=` is understood.
struct LabelPairs {
  std::map<std::string_view, std::string_view> values;
  Objection fault;
};

// `text` may be null.
LabelPairs ParseLabelPairs(const std::string* text) {
  LabelPairs pairs;
  if (text == nullptr) return pairs;
  for (const std::string_view piece : Split(*text, ",")) {
    const std::vector<std::string_view> sides = Split(piece, "=");
    if (sides.size() != 2) {
      return {.fault = fmt::format("invalid selector: [{}]", fmt::join(sides, " "))};
    }
    const std::string_view key = Trim(sides[0]);
    const std::string_view value = Trim(sides[1]);
    Objections objections;
    objections.Invalid("key", key, CheckLabelKey(key));
    objections.Invalid(fmt::format("values[0][{}]", key), value, CheckLabelValue(value));
    if (Objection fault = objections.Joined()) return {.fault = std::move(fault)};
    pairs.values[key] = value;
  }
  return pairs;
}

// A namespace confines its pods to some nodes, and may limit what else they select.
class PodNodeSelectorPlugin final : public BuiltIn {
 public:
  using BuiltIn::BuiltIn;

  Objection Mutate(kube::Pod& pod) override {
    Repeated<kube::Entry>& selector = *pod.mutable_spec()->mutable_node_selector();
    const LabelPairs imposed = ImposedOn(pod);
    for (const auto& [key, value] : imposed.values) {
      if (FindValue(selector, key) == nullptr) SetValue(selector, key, value);
    }
    return Validate(pod);
  }

  Objection Validate(const kube::Pod& pod) override {
    const Repeated<kube::Entry>& selector = pod.spec().node_selector();
    const LabelPairs imposed = ImposedOn(pod);
    if (imposed.fault) return imposed.fault;
    for (const auto& [key, value] : imposed.values) {
      if (const std::string* own = FindValue(selector, key); own != nullptr && *own != value) {
        return "pod node label selector conflicts with its namespace node label selector";
      }
    }

    const LabelPairs whitelist = ParseLabelPairs(Configured(pod.metadata().namespace_()));
    if (whitelist.values.empty()) return whitelist.fault;
    for (const kube::Entry& pair : selector) {
      const auto allowed = whitelist.values.find(pair.key());
      if (allowed == whitelist.values.end() || allowed->second != pair.value()) {
        return "pod node label selector labels conflict with its namespace whitelist";
      }
    }
    return {};
  }

 private:
  const std::string* Configured(std::string_view key) {
    return FindValue(SettingsOf(snapshot_, "PodNodeSelector").pod_node_selector_plugin_config(),
                     key);
  }

  // An annotation, even an empty one, takes the place of the cluster's default.
  LabelPairs ImposedOn(const kube::Pod& pod) {
    const std::string* own = FindValue(NamespaceOf(cluster_, pod).metadata().annotations(),
                                       "scheduler.alpha.kubernetes.io/node-selector");
    return ParseLabelPairs(own != nullptr ? own : Configured("clusterDefaultNodeSelector"));
  }
};

}  // namespace

Plugin PodNodeSelector(Snapshot& snapshot, const AdmissionOptions& options) {
  return std::make_unique<PodNodeSelectorPlugin>(snapshot, options);
}

}  // namespace plimsoll::admission
