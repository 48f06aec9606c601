#include <algorithm>
#include <iterator>

#include <plimsoll/api/context.h>
#include <plimsoll/api/settling.h>
#include <plimsoll/cluster/compile/object.h>
#include <plimsoll/cluster/export.h>

namespace plimsoll {
namespace {

// The cluster now has the changes and the catalog.
Request ForNextPlan(Request request) {
  request.changes.clear();
  return WithoutCatalogs(std::move(request));
}

}  // namespace

void StoreGroups(Cluster& cluster) {
  for (const NodeGroupId id : cluster.groups.ids()) {
    if (cluster.groups[id].type != NodeGroup::Type::kNodeGroup) continue;
    Object object = CompileObject(
        Kind::kNodeGroup, std::make_shared<const kube::NodeGroup>(ExportNodeGroup(cluster, id)),
        cluster.dictionary);
    const ObjectKey key = object.key;
    cluster.objects.Exchange(
        key, cluster.groups[id].deleted ? std::nullopt : std::optional(std::move(object)));
  }
}

Stage SettleStage(Cluster cluster, Request request) {
  Answer<results::Plan> answer = PlanOnce(std::move(cluster), request, LoadChanges(request));
  StoreGroups(answer.cluster);
  return {{std::move(answer.cluster), std::move(answer.result)}, ForNextPlan(std::move(request))};
}

Cluster OriginOf(Cluster cluster, const Stage& today) {
  cluster.catalog = today.cluster.catalog;
  return ContextOf(std::move(cluster), GroupingOnly(today.request), {}).Release();
}

Redesign RedesignGroups(Cluster cluster, const Request& request, const OptimizeQuestion& question,
                        SpecialCapacity today, const Cluster* origin) {
  Request next = ForNextPlan(request);
  std::erase_if(next.settings, [](const Setting& each) {
    return each.flag == "nodes" || each.flag == "node-group-label";
  });
  const std::vector<LoadedChange> changes = LoadChanges(request);
  AnalysisContext context = ContextOf(std::move(cluster), request, changes);
  Optimum optimum = Optimize(context, question, today, origin, [&](Cluster rebuilt) -> Settled {
    return SettleStage(std::move(rebuilt), next);
  });
  return {std::move(optimum), std::move(next)};
}

bool HasAutoscaledGroups(const Cluster& cluster) {
  return std::ranges::any_of(cluster.nodes, [&](const Node& node) {
    return !node.removed && node.group &&
           cluster.groups[node.group].autoscaler == "cluster-autoscaler";
  });
}

}  // namespace plimsoll
