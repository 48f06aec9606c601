#include <fmt/format.h>
#include <gmock/gmock.h>

#include <plimsoll/engine/scheduler/judgement.h>
#include <plimsoll/engine/scheduler/scheduler.h>

#include "support/property.h"
#include "support/test_cluster.h"

namespace plimsoll::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

void Schedule(TestCluster& cluster) {
  Scheduler scheduler(cluster.snapshot(), /*seed=*/0);
  while (scheduler.RunOnce(Time())) {
  }
}

Judgement JudgementOf(TestCluster& cluster, std::string_view pod) {
  Scheduler scheduler(cluster.snapshot(), /*seed=*/0);
  return Judge(cluster.snapshot(), scheduler, Nominations(cluster.snapshot()), cluster.pod(pod),
               /*per_node=*/false);
}

Yaml Profiles(const std::string& profiles) {
  return {
      "{apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration, "
      "profiles: [" +
      profiles + "]}"};
}

Yaml PluginArgs(const std::string& plugin, const std::string& args) {
  return Profiles("{pluginConfig: [{name: " + plugin + ", args: " + args + "}]}");
}

TEST(Scheduler, TakesPodsByPriorityAndThenByAge) {
  TestCluster cluster{ANode("a").Cpu("2"), APod("young").Cpu("1").Created("2025-06-01T00:00:00Z"),
                      APod("old").Cpu("1"), APod("urgent").Cpu("1").Priority(9)};
  Schedule(cluster);
  EXPECT_THAT(cluster.PodsOn("a"), ElementsAre("urgent", "old"));
}

TEST(Scheduler, DoesNotTryAGatedPod) {
  TestCluster cluster{ANode("a"), APod("web").Add("spec.schedulingGates", "{name: wait}")};
  Schedule(cluster);
  EXPECT_THAT(cluster.PodsOn("a"), IsEmpty());
}

TEST(Scheduler, KeepsANomineesRoomFromItsEqualsOnly) {
  TestCluster cluster{ANode("a"), APod("nominee").Cpu("3").NominatedFor("a"),
                      APod("equal").Cpu("3"), APod("higher").Cpu("3").Priority(1)};
  EXPECT_EQ(JudgementOf(cluster, "equal").message, "0/1 nodes are available: 1 Insufficient cpu.");
  EXPECT_EQ(JudgementOf(cluster, "higher").best, cluster.node("a"));
}

TEST(Scheduler, FreesTheRoomOfANomineeThatNoLongerFits) {
  TestCluster cluster{ANode("a"), APod("first").Cpu("1"),
                      APod("nominee").Cpu("5").NominatedFor("a")};
  Schedule(cluster);
  EXPECT_THAT(cluster.PodsOn("a"), ElementsAre("first"));
}

TEST(Scheduler, ScoresOnlyASampleOfALargeCluster) {
  // The sample starts at a node that the seed chooses.
  constexpr int kSeeds = 20;
  const auto finds_of_the_large_node = [](const Yaml& config) {
    TestCluster cluster{config, ANode("small").Times(150), ANode("large").Cpu("64"),
                        APod("web").Cpu("2")};
    int finds = 0;
    for (int seed = 0; seed < kSeeds; ++seed) {
      const Snapshot::Trial trial(cluster.snapshot());
      Scheduler(cluster.snapshot(), seed).RunOnce(Time());
      finds += static_cast<int>(cluster.PodsOn("large").size());
    }
    return finds;
  };
  EXPECT_THAT(finds_of_the_large_node({}), testing::AllOf(testing::Gt(0), testing::Lt(kSeeds)));
  EXPECT_EQ(finds_of_the_large_node(Profiles("{percentageOfNodesToScore: 100}")), kSeeds);
}

TEST(Scheduler, PrefersTheEmptierDomainEvenAtTheGreatestSkew) {
  const auto pod = [](const char* name) { return APod(name).Label("app", "web").Cpu("1m"); };
  TestCluster cluster{
      Profiles(
          "{plugins: {score: {disabled: [{name: '*'}], enabled: [{name: PodTopologySpread}]}}}"),
      ANode("a"), ANode("b"), pod("old").On("a"),
      pod("new").Set(
          "spec.topologySpreadConstraints",
          "[{maxSkew: 2147483647, topologyKey: kubernetes.io/hostname, "
          "whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: web}}}]")};
  EXPECT_THAT(JudgementOf(cluster, "new").scores.at(0).scores, ElementsAre(99, 100));
}

// A port that no other pod wants changes nothing, but has preemption ask the filters.
TEST(Scheduler, PreemptsTheSameBySumsAsByAskingTheFilters) {
  ForAll([] {
    std::string yaml = Yaml(ANode("n").Times(3)).text;
    int index = 0;
    for (Dice& dice : DrawDice(3, 15)) {
      yaml += Yaml(APod(fmt::format("p{}", index++))
                       .Cpu(dice.Pick({"300m", "1", "2"}))
                       .Memory(dice.Pick({"0", "2Gi", "6Gi"}))
                       .Priority(dice.Between(0, 4))
                       .On(dice.Pick({"n-0", "n-1", "n-2"})))
                  .text;
    }
    const auto urgent = [](const char* name) {
      return APod(name).Cpu("3").Memory("9Gi").Priority(3);
    };
    TestCluster cluster{Yaml{yaml}, urgent("plain"),
                        urgent("served").Container("ports", "[{hostPort: 80}]")};
    const auto victims_of = [&](const char* pod) {
      const std::optional<Preemption> preemption = JudgementOf(cluster, pod).preemption;
      return preemption ? preemption->victims : PodList();
    };
    EXPECT_EQ(victims_of("plain"), victims_of("served"));
  });
}

TEST(SchedulerConfiguration, GivesEachPodTheProfileThatItNames) {
  TestCluster cluster{
      Profiles("{schedulerName: packer, pluginConfig: [{name: NodeResourcesFit, args: "
               "{scoringStrategy: {type: MostAllocated}}}]}"),
      ANode("busy"),
      ANode("idle"),
      APod("old").Cpu("2").Memory("8Gi").On("busy"),
      APod("spread"),
      APod("packed").Set("spec.schedulerName", "packer")};
  EXPECT_EQ(JudgementOf(cluster, "spread").best, cluster.node("idle"));
  EXPECT_EQ(JudgementOf(cluster, "packed").best, cluster.node("busy"));
}

TEST(SchedulerConfiguration, CanTurnOffAFilter) {
  TestCluster cluster{Profiles("{plugins: {filter: {disabled: [{name: TaintToleration}]}}}"),
                      ANode("a").Taint("reserved"), APod("web")};
  EXPECT_EQ(JudgementOf(cluster, "web").best, cluster.node("a"));
}

TEST(SchedulerConfiguration, CanTurnOffEveryScoreAndPreemption) {
  TestCluster cluster{Profiles("{plugins: {score: {disabled: [{name: '*'}]}, postFilter: "
                               "{disabled: [{name: DefaultPreemption}]}}}"),
                      ANode("a"), APod("old").Cpu("3").On("a"), APod("small"),
                      APod("urgent").Cpu("3").Priority(9)};
  EXPECT_TRUE(JudgementOf(cluster, "small").scores.empty());
  EXPECT_FALSE(JudgementOf(cluster, "urgent").preemption);
}

TEST(SchedulerConfiguration, IgnoredResourcesStopNeitherFittingNorPreemption) {
  TestCluster cluster{PluginArgs("NodeResourcesFit", "{ignoredResourceGroups: [example.com]}"),
                      ANode("a"), APod("old").Cpu("3").On("a"),
                      APod("urgent").Cpu("3").Requests("example.com/dongle", "1").Priority(9)};
  Schedule(cluster);
  EXPECT_THAT(cluster.PodsOn("a"), ElementsAre("urgent"));
}

TEST(SchedulerConfiguration, AddedAffinityHasWordsOfItsOwn) {
  TestCluster cluster{
      PluginArgs("NodeAffinity",
                 "{addedAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
                 "{nodeSelectorTerms: [{matchExpressions: [{key: gold, operator: Exists}]}]}}}"),
      ANode("a"), APod("web")};
  EXPECT_THAT(JudgementOf(cluster, "web").message, EndsWith("scheduler-enforced node affinity."));
}

TEST(SchedulerConfiguration, DefaultConstraintsFilterThePodsOfAService) {
  TestCluster cluster{PluginArgs("PodTopologySpread",
                                 "{defaultingType: List, defaultConstraints: [{maxSkew: 1, "
                                 "topologyKey: rack, whenUnsatisfiable: DoNotSchedule}]}"),
                      ANode("a"), AnObject("v1", "Service", "web").Set("spec.selector.app", "web"),
                      APod("served").Label("app", "web"), APod("alone")};
  Schedule(cluster);
  EXPECT_THAT(cluster.PodsOn("a"), ElementsAre("alone"));
}

TEST(SchedulerConfiguration, WarnsOfPluginsAndSchedulersThatItLacks) {
  TestCluster cluster{Profiles("{plugins: {multiPoint: {enabled: [{name: NetworkOverhead}]}}}"),
                      ANode("a"), APod("job").Set("spec.schedulerName", "volcano")};
  Schedule(cluster);
  EXPECT_THAT(cluster.snapshot().notes().warnings(), Contains(HasSubstr("NetworkOverhead")));
  EXPECT_THAT(cluster.snapshot().notes().warnings(), Contains(HasSubstr("volcano")));
}

TEST(SchedulerConfiguration, IsRefusedWhereTheSchedulerWouldRefuseIt) {
  const std::initializer_list<std::pair<Yaml, const char*>> cases = {
      {Profiles("{schedulerName: a}, {schedulerName: a}"), "profiles[1].schedulerName: "},
      {Profiles("{percentageOfNodesToScore: 101}"), "profiles[0].percentageOfNodesToScore: "},
      {PluginArgs("NodeResourcesFit", "{scoringStrategy: {type: Tight}}"),
       "profiles[0].pluginConfig[0].args.scoringStrategy.type: "},
      {PluginArgs("NodeResourcesFit", "{scoringStrategy: {type: RequestedToCapacityRatio}}"),
       "shape: needs at least one point"},
  };
  for (const auto& [config, place] : cases) {
    TestCluster cluster{config};
    EXPECT_THAT(ErrorOf([&] { Schedule(cluster); }), HasSubstr(place));
  }
}

}  // namespace
}  // namespace plimsoll::test
