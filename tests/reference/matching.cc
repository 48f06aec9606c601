#include <algorithm>
#include <cstdint>

#include <plimsoll/base/text.h>

#include "reference/rules.h"

namespace plimsoll::test::reference {
namespace {

bool SatisfiesAll(const Labels& labels, const auto& requirements) {
  return std::all_of(requirements.begin(), requirements.end(),
                     [&](const kube::Requirement& each) { return Satisfies(labels, each); });
}

bool HasAll(const Labels& labels, const auto& pairs) {
  return std::ranges::includes(labels, LabelsOf(pairs));
}

}  // namespace

bool Satisfies(const Labels& labels, const kube::Requirement& requirement) {
  const std::string& op = requirement.operator_();
  const std::string* value = Find(labels, requirement.key());
  if (value == nullptr) return op == "NotIn" || op == "DoesNotExist";
  if (op == "In") return Lists(requirement.values(), *value);
  if (op == "NotIn") return !Lists(requirement.values(), *value);
  if (op != "Gt" && op != "Lt") return op == "Exists";
  const auto number = ParseInteger<std::int64_t>(*value);
  const auto bound = ParseInteger<std::int64_t>(requirement.values(0));
  return number && bound && (op == "Gt" ? *number > *bound : *number < *bound);
}

bool Selects(const kube::LabelSelector& selector, const Labels& labels) {
  return HasAll(labels, selector.match_labels()) &&
         SatisfiesAll(labels, selector.match_expressions());
}

bool Selects(const kube::NodeSelector& selector, const Host& host) {
  const Labels fields = {{"metadata.name", host.node.metadata().name()}};
  const auto& terms = selector.node_selector_terms();
  return std::any_of(terms.begin(), terms.end(), [&](const kube::NodeSelectorTerm& term) {
    return term.match_expressions_size() + term.match_fields_size() > 0 &&
           SatisfiesAll(host.labels, term.match_expressions()) &&
           SatisfiesAll(fields, term.match_fields());
  });
}

bool SuitsNodeAffinity(const kube::Pod& pod, const Host& host) {
  const kube::NodeAffinity& affinity = pod.spec().affinity().node_affinity();
  return HasAll(host.labels, pod.spec().node_selector()) &&
         (!affinity.has_required() || Selects(affinity.required(), host));
}

bool Tolerates(const kube::Pod& pod, const kube::Taint& taint) {
  const auto& tolerations = pod.spec().tolerations();
  return std::any_of(tolerations.begin(), tolerations.end(), [&](const kube::Toleration& each) {
    return (each.effect().empty() || each.effect() == taint.effect()) &&
           (each.key().empty() || each.key() == taint.key()) &&
           (each.operator_() == "Exists" || each.value() == taint.value());
  });
}

bool ToleratesTaints(const kube::Pod& pod, const Host& host) {
  const auto& taints = host.node.spec().taints();
  return std::all_of(taints.begin(), taints.end(), [&](const kube::Taint& taint) {
    return taint.effect() == "PreferNoSchedule" || Tolerates(pod, taint);
  });
}

}  // namespace plimsoll::test::reference
