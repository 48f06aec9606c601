#include <array>
#include <map>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <plimsoll/api/api.h>
#include <plimsoll/api/simulate.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/engine/karpenter/disruption/move.h>
#include <plimsoll/engine/karpenter/loops/actions.h>
#include <plimsoll/engine/karpenter/provisioning/provisioner.h>

#include "reference/checker.h"
#include "support/property.h"
#include "support/random_cluster.h"
#include "support/test_cluster.h"

namespace plimsoll::test {
namespace {

std::string RandomInstanceType(Dice& dice, int number) {
  const int cpu = 2 << dice.Between(0, 3);
  std::string offerings;
  for (const char* zone : {"a", "b", "c"}) {
    for (const auto& [type, cents] : {std::pair("on-demand", 5), std::pair("spot", 2)}) {
      offerings +=
          fmt::format("{{zone: {}, capacityType: {}, hourlyPrice: {}, available: {}}}, ", zone,
                      type, ((cpu * cents) + dice.Between(0, 6)) / 100.0, !dice.OneIn(8));
    }
  }
  return fmt::format(R"(---
apiVersion: plimsoll/v1
kind: InstanceType
metadata: {{name: type-{}}}
spec:
  labels: {{kubernetes.io/arch: {}}}
  capacity: {{cpu: {}, memory: {}Gi, pods: {}}}
  offerings: [{}]
)",
                     number, dice.Pick({"amd64", "amd64", "arm64"}), cpu, cpu * dice.Between(2, 4),
                     dice.Between(4, 30), offerings);
}

// Its budget is `budget` nodes.
std::string RandomNodePool(Dice& dice, const std::string& name, int budget) {
  return fmt::format(R"(---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {{name: {0}}}
spec:
  weight: {1}
  disruption: {{consolidateAfter: {2}, budgets: [{{nodes: "{3}"}}]}}
  template:
    metadata: {{labels: {{team: {0}}}}}
    spec:
      nodeClassRef: {{group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}}
      taints: [{4}]
      requirements: [{{key: karpenter.sh/capacity-type, operator: In, values: [{5}]}}]
)",
                     name, dice.Between(1, 3), dice.Pick({"0s", "1m"}), budget,
                     dice.OneIn(3) ? "{key: own, effect: NoSchedule}" : "",
                     dice.Pick({"on-demand", "spot", "spot, on-demand"}));
}

std::string RandomApp(Dice& dice, int number, std::string_view kind) {
  const std::string own = fmt::format("labelSelector: {{matchLabels: {{app: app-{}}}}}", number);
  const bool is_daemon = kind == "DaemonSet";
  std::string rule =
      dice.Pick({"", "", "nodeSelector: {team: red}", "nodeSelector: {kubernetes.io/arch: arm64}",
                 "nodeSelector: {topology.kubernetes.io/zone: b}",
                 "tolerations: [{key: own, operator: Exists}]"});
  if (!is_daemon && dice.OneIn(5)) {
    rule = fmt::format(
        "affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: "
        "[{{topologyKey: {}, {}}}]}}}}",
        dice.Pick({"kubernetes.io/hostname", "topology.kubernetes.io/zone"}), own);
  } else if (!is_daemon && dice.OneIn(4)) {
    rule = fmt::format(
        "topologySpreadConstraints: [{{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, "
        "whenUnsatisfiable: DoNotSchedule, {}}}]",
        own);
  }
  return fmt::format(R"(---
apiVersion: apps/v1
kind: {0}
metadata: {{name: app-{1}, namespace: app-{1}}}
spec:
  replicas: {2}
  selector: {{matchLabels: {{app: app-{1}}}}}
  template:
    metadata: {{labels: {{app: app-{1}}}}}
    spec:
      {3}
      containers:
      - name: app
        ports: [{{containerPort: 80, hostPort: {4}}}]
        resources: {{requests: {{cpu: {5}m, memory: {6}Mi}}}}
)",
                     kind, number, dice.Between(1, 12), rule, dice.OneIn(6) ? 80 : 0,
                     dice.Between(1, is_daemon ? 3 : 30) * 100,
                     dice.Between(1, is_daemon ? 2 : 20) * 256);
}

// Two NodePools without nodes, their instance types, and workloads without pods.
struct KarpenterWorld {
  static KarpenterWorld Draw() {
    KarpenterWorld world;
    Dice dice = DrawDice(1, 1).front();
    for (const char* name : {"red", "blue"})
      world.pools += RandomNodePool(dice, name, world.budgets[name] = dice.Between(1, 3));
    int number = 0;
    for (Dice& each : DrawDice(3, 8)) world.pools += RandomInstanceType(each, number++);
    for (Dice& each : DrawDice(0, 2)) world.pools += RandomApp(each, number++, "DaemonSet");
    for (Dice& each : DrawDice(2, 6)) world.apps += RandomApp(each, number++, "Deployment");
    return world;
  }

  Cluster Running() const { return ReadCluster(Saved(Plan(ReadCluster(pools + apps)).cluster)); }

  std::string pools;
  std::string apps;
  std::map<std::string, int> budgets;
};

// Boots the claim's node, with its pods and those of the DaemonSets that suit it.
void Boot(Snapshot& snapshot, Node node, const PodList& pods) {
  Dictionary& dictionary = snapshot.dictionary();
  node.name = node.hostname = dictionary.Intern(fmt::format("node-{}", snapshot.nodes().Count()));
  const NodeId id = snapshot.AddNode(node);
  for (const PodId pod : pods) snapshot.Bind(pod, id);
  for (const Object* daemon_set : snapshot.objects().OfKind(Kind::kDaemonSet)) {
    const CohortId cohort = TemplateCohort(snapshot.cluster(), dictionary, *daemon_set);
    if (!WantsDaemon(dictionary, dictionary.ShapeOf(cohort), node)) continue;
    snapshot.AddPod({.stem = "daemon",
                     .serial = static_cast<std::uint32_t>(snapshot.cluster().pods.size()),
                     .cohort = cohort,
                     .status = RunningStatus(dictionary),
                     .node = id,
                     .state = Pod::State::kBound});
  }
}

TEST(AnyNodeClaim, BootsANodeOnWhichTheReferenceCheckerAllowsItsPods) {
  int checked = 0;
  ForAll([&] {
    const KarpenterWorld world = KarpenterWorld::Draw();
    SCOPED_TRACE(world.pools + world.apps);
    // With every offering sold out, the plan makes the pods and leaves them pending.
    const Request sold_out{
        .changes = {{Change::Type::kStockOut, "karpenter.sh/capacity-type in (spot, on-demand)"}}};
    Snapshot snapshot(Plan(ReadCluster(world.pools + world.apps), sold_out).cluster);
    const Cloud cloud(snapshot, {});
    karpenter::Context context(snapshot, cloud, {}, Lottery());
    const karpenter::ClusterState state(context, {});
    karpenter::DomainCounter counter(state);

    PodList placed;
    for (const karpenter::NewClaim& claim : RunPass(counter, WaitingPods(state)).claims) {
      Boot(snapshot, NodeOfClaim(state, claim).value(), claim.pods);
      placed.insert(placed.end(), claim.pods.begin(), claim.pods.end());
    }
    const Cluster& cluster = snapshot.cluster();
    for (const PodId pod : placed) {
      const reference::World others = reference::WorldOf(cluster, /*without=*/pod);
      const reference::Host& host = others.hosts.at(cluster.NameOf(snapshot.pod(pod).node));
      EXPECT_THAT(reference::WhyNot(others, reference::PodOf(cluster, pod), host),
                  testing::IsEmpty())
          << cluster.NameOf(pod);
      ++checked;
    }
  });
  EXPECT_GT(checked, 100);
}

TEST(AnyConsolidation, LowersTheCost) {
  int checked = 0;
  ForAll([&] {
    const KarpenterWorld world = KarpenterWorld::Draw();
    SCOPED_TRACE(world.pools + world.apps);
    const Request request{.settings = {{"feature-gates", "SpotToSpotConsolidation=true"}},
                          .changes = {{Change::Type::kScale, "all=0.4x"}}};
    const results::ExplainNodes result = ExplainNodes(world.Running(), request).result;
    // A replacement that cannot be launched saves nothing, since its node then stays.
    const auto expect_saving = [&](double saving, bool can_launch) {
      EXPECT_TRUE(can_launch ? saving > 0 : saving == 0) << saving;
      ++checked;
    };
    for (const results::ExplainNodes::Node& node : result.nodes()) {
      if (node.removable())
        expect_saving(node.hourly_saving(),
                      !node.has_replacement() || node.replacement().has_launch());
    }
    const results::ExplainNodes::Disruption& next = result.next_disruption();
    if (result.has_next_disruption())
      expect_saving(next.hourly_saving(),
                    std::ranges::all_of(next.replacements(), &results::NodeClaim::has_launch));
  });
  EXPECT_GT(checked, 50);
}

// A planner that explains tries every pending pod in every pass.
TEST(AnyConsolidation, HasTheVerdictOfAPassWithAllPendingPods) {
  std::map<bool, int> verdicts;
  ForAll([&] {
    const KarpenterWorld world = KarpenterWorld::Draw();
    SCOPED_TRACE(world.pools + world.apps);
    Snapshot snapshot(Plan(ReadCluster(world.pools + world.apps)).cluster);
    if (snapshot.pending_pods().empty()) return;
    Dice dice = DrawDice(1, 1).front();
    for (const PodId pod : snapshot.cluster().pods.ids()) {
      if (snapshot.pod(pod).node && dice.OneIn(3)) snapshot.RemovePod(pod);
    }
    const Cloud cloud(snapshot, {});
    karpenter::Context context(snapshot, cloud, {}, Lottery());
    const karpenter::ClusterState state(context, Present().AfterAllWaits());
    karpenter::MovePlanner quick(state);
    karpenter::MovePlanner thorough(state, /*explains=*/true);
    for (const karpenter::HostId host : state.hosts().ids()) {
      const karpenter::Candidate candidate = CandidateOf(state, host);
      if (!candidate.node_reasons.empty()) continue;
      const std::array candidates = {&candidate};
      const bool is_valid = thorough.Consolidate(candidates).IsValid();
      EXPECT_EQ(quick.Consolidate(candidates).IsValid(), is_valid);
      ++verdicts[is_valid];
    }
  });
  EXPECT_GT(verdicts[true], 20);
  EXPECT_GT(verdicts[false], 20);
}

TEST(AnySimulation, KeepsWithinEachNodePoolsBudget) {
  int times_at_budget = 0;
  ForAll([&] {
    const KarpenterWorld world = KarpenterWorld::Draw();
    SCOPED_TRACE(world.pools + world.apps);
    const Scenario scenario = ParseScenario(R"(
apiVersion: plimsoll/v1
kind: Scenario
spec:
  duration: 2h
  events: [{at: 1m, scale: all=0.3x}, {at: 20m, scale: all=4x}, {at: 1h, scale: all=0.2x}])");
    std::map<std::string, int> disrupted;
    Simulate(world.Running(), scenario, {}, [&](const results::Event& event) {
      const std::string pool = event.object().substr(0, event.object().find('-'));
      if (event.type() == "NodeRemoved") --disrupted[pool];
      if (event.type() != "ScaleDown") return;
      EXPECT_LE(++disrupted[pool], world.budgets.at(pool)) << event.object();
      times_at_budget += disrupted[pool] == world.budgets.at(pool) ? 1 : 0;
    });
  });
  EXPECT_GT(times_at_budget, 10);
}

}  // namespace
}  // namespace plimsoll::test
