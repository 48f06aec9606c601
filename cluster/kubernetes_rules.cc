#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cluster/kubernetes_rules.h>
#include <plimsoll/cluster/snapshot.h>

namespace plimsoll {
namespace {

struct KubernetesRuleChange {
  int since_minor;
  bool KubernetesRules::* rule;
};

// Every modelled difference from 1.34, and the release from which it holds.
constexpr auto kKubernetesRuleChanges = std::to_array<KubernetesRuleChange>({
    {35, &KubernetesRules::skips_broken_pools},
    {35, &KubernetesRules::scores_first_available},
    {36, &KubernetesRules::scores_change_in_balance},
    {36, &KubernetesRules::suspended_jobs_may_resize},
});

}  // namespace

KubernetesRules KubernetesRules::Of(int minor) {
  KubernetesRules rules;
  for (const auto& [since_minor, rule] : kKubernetesRuleChanges) rules.*rule = minor >= since_minor;
  return rules;
}

KubernetesRules KubernetesRulesFor(Snapshot& snapshot, std::optional<int> minor) {
  const int named =
      minor ? *minor : MinorOfNewestKubelet(snapshot.cluster()).value_or(kOldestKubernetes);
  const int modelled = std::clamp(named, kOldestKubernetes, kNewestKubernetes);
  if (modelled != named) {
    snapshot.notes().Warn(
        fmt::format("The scheduler of Kubernetes 1.{} is not modelled; 1.{}'s rules are used "
                    "(--kubernetes-version).",
                    named, modelled));
  }
  return KubernetesRules::Of(modelled);
}

std::optional<int> MinorOfNewestKubelet(const Cluster& cluster) {
  std::optional<int> newest;
  for (const Node& node : cluster.nodes)
    newest = std::max(newest, ParseMinorVersion(cluster.dictionary[node.kubelet_version]));
  return newest;
}

}  // namespace plimsoll
