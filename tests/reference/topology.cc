#include <algorithm>
#include <functional>

#include "reference/rules.h"

namespace plimsoll::test::reference {
namespace {

using PodTerm = kube::PodAffinity::Term;
using Constraint = kube::TopologySpreadConstraint;

// Adds "`key` `op` (the pod's own value)" for each of `keys` that the pod has.
void MergeOwnLabels(const kube::Pod& pod, const auto& keys, const char* op,
                    kube::LabelSelector& selector) {
  for (const kube::Entry& label : pod.metadata().labels()) {
    if (!Lists(keys, label.key())) continue;
    kube::Requirement& requirement = *selector.add_match_expressions();
    requirement.set_key(label.key());
    requirement.set_operator_(op);
    requirement.add_values(label.value());
  }
}

bool SelectsPod(const kube::LabelSelector& selector, const kube::Pod& pod) {
  return Selects(selector, LabelsOf(pod.metadata().labels()));
}

bool SpreadSelects(const Constraint& constraint, const kube::Pod& owner, const kube::Pod& pod,
                   bool empty_selects) {
  kube::LabelSelector selector = constraint.label_selector();
  MergeOwnLabels(owner, constraint.match_label_keys(), "In", selector);
  const bool is_empty = selector.match_labels().empty() && selector.match_expressions().empty();
  return constraint.has_label_selector() && (is_empty ? empty_selects : SelectsPod(selector, pod));
}

bool IsIncluded(const Constraint& constraint, const kube::Pod& pod, const Host& host) {
  for (const Constraint& each : pod.spec().topology_spread_constraints()) {
    if (each.when_unsatisfiable() == "DoNotSchedule" &&
        !host.labels.contains(each.topology_key())) {
      return false;
    }
  }
  return (constraint.node_affinity_policy() != "Honor" || SuitsNodeAffinity(pod, host)) &&
         (constraint.node_taints_policy() != "Honor" || ToleratesTaints(pod, host));
}

int SkewIn(const std::string& domain, const Constraint& constraint, const World& world,
           const kube::Pod& pod) {
  std::map<std::string, int> counts;
  for (const auto& [name, host] : world.hosts) {
    if (!IsIncluded(constraint, pod, host)) continue;
    int& count = counts[host.labels.at(constraint.topology_key())];
    for (const kube::Pod& other : host.pods) {
      if (other.metadata().namespace_() == pod.metadata().namespace_() &&
          !other.metadata().has_deletion_timestamp() &&
          SpreadSelects(constraint, pod, other, /*empty_selects=*/false)) {
        ++count;
      }
    }
  }
  int lowest = 0;
  if (std::ssize(counts) >= constraint.min_domains()) {
    lowest = counts.begin()->second;
    for (const auto& [name, count] : counts) lowest = std::min(lowest, count);
  }
  const int self = SpreadSelects(constraint, pod, pod, /*empty_selects=*/true) ? 1 : 0;
  return counts[domain] + self - lowest;
}

enum class Owner : bool { kJudged, kOnNode };

bool IsInScope(const World& world, const PodTerm& term, const kube::Pod& owner, Owner role,
               const std::string& name) {
  if (Lists(term.namespaces(), name)) return true;
  if (!term.has_namespace_selector()) {
    return term.namespaces().empty() && name == owner.metadata().namespace_();
  }
  return Selects(term.namespace_selector(), world.namespaces.at(name)) ||
         (role == Owner::kJudged && Selects(term.namespace_selector(), {}));
}

bool TermMatches(const World& world, const PodTerm& term, const kube::Pod& owner, Owner role,
                 const kube::Pod& pod) {
  kube::LabelSelector selector = term.label_selector();
  MergeOwnLabels(owner, term.match_label_keys(), "In", selector);
  MergeOwnLabels(owner, term.mismatch_label_keys(), "NotIn", selector);
  return term.has_label_selector() && SelectsPod(selector, pod) &&
         IsInScope(world, term, owner, role, pod.metadata().namespace_());
}

bool ShareDomain(const PodTerm& term, const Host& first, const Host& second) {
  const std::string* one = Find(first.labels, term.topology_key());
  const std::string* other = Find(second.labels, term.topology_key());
  return one != nullptr && other != nullptr && *one == *other;
}

bool AnyPod(const World& world, const std::function<bool(const kube::Pod&, const Host&)>& test) {
  for (const auto& [name, host] : world.hosts) {
    for (const kube::Pod& pod : host.pods) {
      if (test(pod, host)) return true;
    }
  }
  return false;
}

bool HasCompany(const World& world, const kube::Pod& pod, const Host& host) {
  const auto& terms = pod.spec().affinity().pod_affinity().required();
  const auto counts = [&](const kube::Pod& other) {
    return std::all_of(terms.begin(), terms.end(), [&](const PodTerm& term) {
      return TermMatches(world, term, pod, Owner::kJudged, other);
    });
  };
  bool is_first = counts(pod);
  bool is_joined = true;
  for (const PodTerm& term : terms) {
    if (!host.labels.contains(term.topology_key())) return false;
    is_first &= !AnyPod(world, [&](const kube::Pod& other, const Host& there) {
      return there.labels.contains(term.topology_key()) && counts(other);
    });
    is_joined &= AnyPod(world, [&](const kube::Pod& other, const Host& there) {
      return ShareDomain(term, host, there) && counts(other);
    });
  }
  return is_joined || is_first;
}

}  // namespace

Reasons PodTopologySpread(const World& world, const kube::Pod& pod, const Host& host) {
  const std::string reason = "node(s) didn't match pod topology spread constraints";
  for (const Constraint& constraint : pod.spec().topology_spread_constraints()) {
    if (constraint.when_unsatisfiable() != "DoNotSchedule") continue;
    const std::string* domain = Find(host.labels, constraint.topology_key());
    if (domain == nullptr) return {reason + " (missing required label)"};
    if (SkewIn(*domain, constraint, world, pod) > constraint.max_skew()) return {reason};
  }
  return {};
}

Reasons InterPodAffinity(const World& world, const kube::Pod& pod, const Host& host) {
  const auto repels = [&](const kube::Pod& owner, Owner role, const kube::Pod& other,
                          const Host& there) {
    const auto& terms = owner.spec().affinity().pod_anti_affinity().required();
    return std::any_of(terms.begin(), terms.end(), [&](const PodTerm& term) {
      return ShareDomain(term, host, there) && TermMatches(world, term, owner, role, other);
    });
  };
  const auto is_avoided = [&](const kube::Pod& other, const Host& there) {
    return repels(pod, Owner::kJudged, other, there);
  };
  const auto avoids_it = [&](const kube::Pod& other, const Host& there) {
    return repels(other, Owner::kOnNode, pod, there);
  };
  if (!HasCompany(world, pod, host)) return {"node(s) didn't match pod affinity rules"};
  if (AnyPod(world, is_avoided)) return {"node(s) didn't match pod anti-affinity rules"};
  if (AnyPod(world, avoids_it)) return {"node(s) didn't satisfy existing pods anti-affinity rules"};
  return {};
}

}  // namespace plimsoll::test::reference
