#include <plimsoll/cluster/claims.h>

namespace plimsoll {

std::vector<PodClaim> ClaimsOf(const Cluster& cluster, const Pod& pod) {
  const Dictionary& dictionary = cluster.dictionary;
  const Cohort& cohort = dictionary[pod.cohort];
  std::vector<PodClaim> claims;
  for (const ClaimUse& use : cohort.claims) {
    std::string name(dictionary[use.name]);
    if (use.ephemeral) name.insert(0, pod.Name() + "-");
    const ObjectKey key{Kind::kPersistentVolumeClaim, cohort.namespace_name,
                        use.ephemeral ? dictionary.Find(name) : use.name};
    claims.push_back({std::move(name), use.ephemeral, key, cluster.objects.FindModel<Claim>(key)});
  }
  return claims;
}

}  // namespace plimsoll
