#include <algorithm>
#include <map>
#include <set>
#include <string>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cloud/listed_pools.h>
#include <plimsoll/cloud/location.h>
#include <plimsoll/cloud/platform_table.h>
#include <plimsoll/cloud/platforms.h>
#include <plimsoll/cluster/compile/fields.h>

// Different clusters often have pools of the same name, so a name alone is weak evidence. Each pool
// is first compared with the nodes. Pools that name the same cluster are then kept or dropped
// together, so an empty pool is kept if another pool of its cluster matches.
namespace plimsoll {
namespace {

enum class Evidence : std::uint8_t { kNone, kSameName, kSameMachines };

struct Judged {
  const Object* object;
  PoolSource source;
  Evidence evidence = Evidence::kNone;
  std::string why_foreign;  // Why the pool is another cluster's, as a clause.

  const kube::ListedPool& pool() const { return ListedPoolOf(*object); }
  bool IsAutoScalingGroup() const { return source == PoolSource::kAutoScalingGroup; }
  // An Auto Scaling group without a cluster's tag has no siblings.
  const std::string& Family() const {
    return pool().cluster().empty() && IsAutoScalingGroup() ? pool().metadata().name()
                                                            : pool().cluster();
  }
};

class PoolJudge {
 public:
  PoolJudge(const Cluster& cluster, std::span<const GroupStatus> reported)
      : cluster_(cluster), reported_(reported) {
    for (const Node& node : cluster.nodes) {
      if (node.provider_id) instances_.insert(InstanceIdOf(cluster.dictionary, node));
    }
    for (const GroupStatus& status : reported) known_names_.insert(status.name);
    for (const Object* object : cluster.objects.OfKind(Kind::kNodeGroup)) {
      const std::string& name = object->metadata->name();
      declared_.insert(name.substr(0, name.find('/')));
      known_names_.insert(object->As<kube::NodeGroup>().spec().provider_name());
    }
  }

  Judged Judge(const Object& object) const {
    const kube::ListedPool& pool = ListedPoolOf(object);
    Judged judged{&object, cluster_.WithinObject(object, [&] { return SourceOf(pool); })};
    const auto member = std::ranges::find_if(cluster_.nodes, [&](const Node& node) {
      return !pool.pool_label().empty() && LabelText(node, pool.pool_label()) == pool.pool();
    });
    const Node* namesake = member != cluster_.nodes.end() ? &*member : nullptr;
    if (HasSameMachines(pool, namesake)) {
      judged.evidence = Evidence::kSameMachines;
      return judged;
    }
    judged.why_foreign = WhyForeign(judged, namesake);
    // An Auto Scaling group lists its instances, so one of ours would have shown them.
    const bool may_go_by_name = !judged.IsAutoScalingGroup() || instances_.empty();
    if (judged.why_foreign.empty() && may_go_by_name &&
        (namesake != nullptr || declared_.contains(pool.pool()))) {
      judged.evidence = Evidence::kSameName;
    }
    return judged;
  }

 private:
  std::string_view LabelText(const Node& node, std::string_view key) const {
    const Dictionary& dictionary = cluster_.dictionary;
    return dictionary[dictionary[node.labels].Get(dictionary.Find(key))];
  }

  bool HasSameMachines(const kube::ListedPool& pool, const Node* namesake) const {
    const std::string ending =
        namesake != nullptr ? GroupNameEnding(cluster_.dictionary, *namesake) : "";
    const auto is_known = [&](const std::string& name) {
      return known_names_.contains(name) || (!ending.empty() && name.ends_with(ending));
    };
    const auto is_node = [&](const std::string& id) { return instances_.contains(id); };
    return std::ranges::any_of(pool.provider_names(), is_known) ||
           std::ranges::any_of(pool.instances(), is_node);
  }

  std::string WhyForeign(const Judged& judged, const Node* namesake) const {
    if (cluster_.nodes.empty()) return "";
    const kube::ListedPool& pool = judged.pool();
    if (platform_ != Platform::kNone && platform_ != PlatformOf(judged.source)) {
      return fmt::format("the nodes are {}'s", TraitsOf(platform_).name);
    }
    if (!region_.empty() && !pool.region().empty() && region_ != pool.region()) {
      return fmt::format("the listing is of {}, and the nodes are in {}", pool.region(), region_);
    }
    if (namesake == nullptr) return "";
    if (IsOfAnotherCluster(judged, *namesake)) {
      return fmt::format("the node {} of {} is not one of theirs",
                         cluster_.dictionary[namesake->name], pool.pool());
    }
    for (const GroupStatus& status : reported_) {
      if (judged.source == PoolSource::kEksNodegroup && !pool.provider_names().empty() &&
          CouldBeNameOf(kEksGroupLabel, pool.pool(), status.name)) {
        return fmt::format("the autoscaler's status knows {} as {}", pool.pool(), status.name);
      }
    }
    return "";
  }

  bool IsOfAnotherCluster(const Judged& judged, const Node& node) const {
    const kube::ListedPool& pool = judged.pool();
    if (judged.source == PoolSource::kGkePool) return IsOfAnotherGkeCluster(pool, node);
    if (pool.cluster().empty()) return false;
    if (judged.source == PoolSource::kAksPool) {
      // The label is MC_GROUP_CLUSTER_REGION, unless it was chosen by hand or is cut short.
      constexpr std::size_t kLongestLabel = 63;
      const std::string group = Lowercase(LabelText(node, "kubernetes.azure.com/cluster"));
      return group.starts_with("mc_") && group.size() < kLongestLabel &&
             group.find("_" + Lowercase(pool.cluster()) + "_") == std::string::npos;
    }
    const std::string_view name = LabelText(node, "alpha.eksctl.io/cluster-name");
    return !name.empty() && name != pool.cluster();
  }

  // A node gke-CLUSTER-POOL-HASH-xxxx is in the instance group gke-CLUSTER-POOL-HASH-grp. The hash
  // is not compared, because an upgrade can change it.
  bool IsOfAnotherGkeCluster(const kube::ListedPool& pool, const Node& node) const {
    const std::string ending = GroupNameEnding(cluster_.dictionary, node);
    if (ending.empty() || pool.provider_names().empty()) return false;
    const std::string stem = ending.substr(0, ending.rfind('-', ending.rfind('-') - 1));
    const std::vector<std::string_view> id = Split(cluster_.dictionary[node.provider_id], "/");
    const std::string project = id.size() > 2 ? fmt::format("/projects/{}/", id[2]) : "";
    const std::string& url = pool.provider_names(0);
    return url.find("/" + stem + "-") == std::string::npos ||
           url.find(project) == std::string::npos;
  }

  const Cluster& cluster_;
  std::span<const GroupStatus> reported_;
  Platform platform_ = PlatformOf(cluster_);
  std::string region_ = RegionOfNodes(cluster_);
  std::set<std::string_view> instances_;
  std::set<std::string_view> known_names_;  // The autoscaler's names for the cluster's groups.
  std::set<std::string> declared_;
};

// Sets `why_foreign` for each pool that its siblings show to be another cluster's.
void JudgeBySiblings(std::vector<Judged>& pools, bool has_nodes) {
  std::map<std::string, Evidence> evidence;
  std::set<std::string> with_nodes;
  std::set<std::string> tagged;
  for (const Judged& each : pools) {
    evidence[each.Family()] = std::max(evidence[each.Family()], each.evidence);
    if (each.pool().size() > 0 || each.pool().min_size() > 0) with_nodes.insert(each.Family());
    if (each.IsAutoScalingGroup() && !each.pool().cluster().empty()) tagged.insert(each.Family());
  }
  const Evidence best = std::ranges::max(pools, {}, &Judged::evidence).evidence;
  for (Judged& each : pools) {
    const Evidence own = evidence[each.Family()];
    if (!each.why_foreign.empty() || (own != Evidence::kNone && own == best)) continue;
    if (best != Evidence::kNone && !each.Family().empty()) {
      each.why_foreign = "another listing fits the nodes better";
    } else if (own == Evidence::kNone && has_nodes && with_nodes.contains(each.Family())) {
      each.why_foreign = "they have nodes, and none of those is in the input";
    } else if (each.IsAutoScalingGroup() && tagged != std::set{each.Family()}) {
      each.why_foreign = "no node in the input is one of their instances";
    }
  }
}

void NoteLeftOut(const Cluster& cluster, const std::vector<Judged>& pools, Notes& notes) {
  std::map<Symbol, std::vector<const Judged*>> left_out;
  std::set<Symbol> files_in_use;
  for (const Judged& each : pools) {
    if (each.why_foreign.empty()) {
      files_in_use.insert(each.object->file);
    } else {
      left_out[each.object->file].push_back(&each);
    }
  }
  for (const auto& [file, judged] : left_out) {
    std::vector<std::string> names;
    for (const Judged* each : judged) names.push_back(each->pool().metadata().name());
    std::string sentence =
        fmt::format("{} lists groups that are not this cluster's, so they are left out: {}",
                    cluster.dictionary[file], ListOf(names, 3));
    // A listing of Auto Scaling groups is expected to have all of the region's.
    if (files_in_use.contains(file) && judged.front()->IsAutoScalingGroup()) {
      notes.Assume(sentence + ".");
    } else {
      notes.Warn(fmt::format("{} ({}).", sentence, judged.front()->why_foreign));
    }
  }
}

}  // namespace

PoolSource SourceOf(const kube::ListedPool& pool) {
  return static_cast<PoolSource>(OneOf("source", pool.source(), kPoolSourceNames));
}

Platform PlatformOf(PoolSource source) {
  if (source == PoolSource::kGkePool) return Platform::kGke;
  return source == PoolSource::kAksPool ? Platform::kAks : Platform::kEks;
}

std::string_view InstanceIdOf(const Dictionary& dictionary, const Node& node) {
  const std::string_view id = dictionary[node.provider_id];
  return id.substr(id.rfind('/') + 1);
}

std::vector<const Object*> OwnListedPools(const Cluster& cluster,
                                          std::span<const GroupStatus> reported, Notes& notes) {
  const std::vector<const Object*> objects = cluster.objects.OfKind(Kind::kListedPool);
  if (objects.empty()) return {};
  const PoolJudge judge(cluster, reported);
  std::vector<Judged> pools;
  pools.reserve(objects.size());
  for (const Object* object : objects) pools.push_back(judge.Judge(*object));
  std::ranges::stable_sort(pools, {}, &Judged::source);
  JudgeBySiblings(pools, !cluster.nodes.empty());
  NoteLeftOut(cluster, pools, notes);

  std::vector<const Object*> own;
  std::set<std::string> clusters;
  for (const Judged& each : pools) {
    if (!each.why_foreign.empty()) continue;
    own.push_back(each.object);
    if (!each.pool().cluster().empty()) clusters.insert(each.pool().cluster());
  }
  if (clusters.size() > 1) {
    notes.Warn(fmt::format(
        "The listings are of several clusters ({}), and the input does not show which is this one.",
        ListOf(clusters)));
  }
  return own;
}

}  // namespace plimsoll
