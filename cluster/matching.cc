#include <plimsoll/base/text.h>
#include <plimsoll/cluster/matching.h>

// Follows
// kubernetes/staging/src/k8s.io/component-helpers/scheduling/corev1/nodeaffinity/nodeaffinity.go.

namespace plimsoll {
namespace {

bool Satisfies(const Dictionary& dictionary, const Requirement& requirement, Symbol value) {
  if (!requirement.IsNumeric()) return requirement.Admits(value);
  const auto number = ParseInteger<std::int64_t>(dictionary[value]);
  if (!number) return false;
  return requirement.op == Requirement::Operator::kGreater ? *number > requirement.bound
                                                           : *number < requirement.bound;
}

bool SelectsNamespace(const Cluster& cluster, const Selector& selector, Symbol name) {
  if (selector.MatchesEverything()) return true;
  const Dictionary& dictionary = cluster.dictionary;
  if (const auto* labels =
          cluster.objects.FindModel<LabelSetId>({Kind::kNamespace, symbols::kEmpty, name})) {
    return selector.Matches(dictionary[*labels]);
  }
  // If the input lacks the Namespace, only the name label that every Namespace has is known.
  LabelSet labels;
  labels.Set(dictionary.Find("kubernetes.io/metadata.name"), name);
  return selector.Matches(labels);
}

Symbol EitherLabel(const LabelSet& labels, Symbol key, Symbol old_key) {
  const Symbol value = labels.Get(key);
  return value ? value : labels.Get(old_key);
}

}  // namespace

Symbol ZoneOf(const Dictionary& dictionary, const Node& node) {
  return EitherLabel(dictionary[node.labels], symbols::kZone, symbols::kBetaZone);
}

Symbol InstanceTypeOf(const Dictionary& dictionary, const Node& node) {
  return EitherLabel(dictionary[node.labels], symbols::kInstanceType, symbols::kBetaInstanceType);
}

bool Matches(const Dictionary& dictionary, const Requirement& requirement, const Node& node) {
  return Satisfies(dictionary, requirement, LabelOf(dictionary, node, requirement.key));
}

bool Matches(const Dictionary& dictionary, const Selector& selector, const Node& node) {
  return !selector.matches_nothing &&
         std::ranges::all_of(selector.requirements, [&](const Requirement& requirement) {
           return Matches(dictionary, requirement, node);
         });
}

bool Matches(const Dictionary& dictionary, const NodeSelection& selection, const Node& node) {
  const auto matches = [&](const Selector& term) { return Matches(dictionary, term, node); };
  return matches(selection.labels) &&
         (!selection.has_terms || std::ranges::any_of(selection.terms, matches));
}

bool ReadsNames(const NodeSelection& selection) {
  const auto reads_names = [](const Selector& selector) {
    return std::ranges::any_of(selector.requirements, [](const Requirement& each) {
      return each.key == symbols::kNodeName || each.key == symbols::kHostname;
    });
  };
  return reads_names(selection.labels) || std::ranges::any_of(selection.terms, reads_names);
}

bool Matches(const Cluster& cluster, const PodMatcher& matcher, const Cohort& cohort) {
  const Dictionary& dictionary = cluster.dictionary;
  const bool names_namespace =
      std::ranges::binary_search(matcher.namespaces, cohort.namespace_name);
  return (names_namespace || matcher.namespace_selector) &&
         dictionary[matcher.selector].Matches(dictionary[cohort.labels]) &&
         (names_namespace ||
          SelectsNamespace(cluster, dictionary[matcher.namespace_selector], cohort.namespace_name));
}

bool WantsDaemon(const Dictionary& dictionary, const Shape& shape, const Node& node) {
  return Matches(dictionary, dictionary[shape.selection], node) &&
         FirstRepelling(dictionary[node.taints], dictionary[shape.tolerations]) == nullptr;
}

std::set<Symbol> LabelsThatPodsRequire(const Dictionary& dictionary) {
  std::set<Symbol> keys;
  const auto add = [&](const Selector& selector) {
    for (const Requirement& requirement : selector.requirements) keys.insert(requirement.key);
  };
  for (const CohortId cohort : dictionary.cohorts()) {
    const NodeSelection& selection = dictionary[dictionary.ShapeOf(cohort).selection];
    add(selection.labels);
    std::ranges::for_each(selection.terms, add);
  }
  return keys;
}

bool IsNotReady(const Dictionary& dictionary, const Node& node) {
  return std::ranges::any_of(dictionary[node.conditions], [](const NodeCondition& condition) {
    return condition.type == symbols::Of("Ready") && condition.status != symbols::Of("True");
  });
}

bool IsUnreachable(const Dictionary& dictionary, const Node& node) {
  return HasTaint(dictionary[node.taints], symbols::kUnreachable);
}

}  // namespace plimsoll
