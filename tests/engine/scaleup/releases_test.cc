#include <gmock/gmock.h>

#include "support/scale_up.h"

// Each test shows one world to the autoscaler's releases on either side of a change.
namespace plimsoll::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Names IncreasesBy(const char* version, const Cluster& cluster, std::vector<Setting> settings = {}) {
  settings.push_back({"autoscaler-version", version});
  return IncreasesIn(cluster, std::move(settings));
}

// It leaves no room on the node "a".
APod AFiller() { return APod("filler").Cpu("4").On("a"); }

TEST(Release133, CountsWhatAResizedContainerHolds) {
  const Cluster cluster = ClusterOf(
      {AGroup("g"), ANode("a").Pool("g"), APod("new").Cpu("2"),
       APod("shrinking")
           .Cpu("1")
           .On("a")
           .Add("status.containerStatuses", "{name: main, resources: {requests: {cpu: 3}}}")});
  EXPECT_THAT(IncreasesBy("1.32", cluster), IsEmpty());
  EXPECT_THAT(IncreasesBy("1.33", cluster), ElementsAre("g +1"));
}

TEST(Release134, ReadsPodLevelRequests) {
  const Cluster cluster =
      ClusterOf({AGroup("g"), APod("web").Set("spec.resources.requests.cpu", "3").Times(2)});
  EXPECT_THAT(IncreasesBy("1.33", cluster), ElementsAre("g +1"));
  EXPECT_THAT(IncreasesBy("1.34", cluster), ElementsAre("g +2"));
}

TEST(Release134, CountsInitContainersInLeastWaste) {
  const Cluster cluster =
      ClusterOf({AGroup("wide").Cpu("8").Memory("8Gi"), AGroup("tall").Cpu("4").Memory("16Gi"),
                 APod("web").Cpu("1").Memory("4Gi").Add(
                     "spec.initContainers", "{name: warm, resources: {requests: {cpu: 4}}}")});
  EXPECT_THAT(IncreasesBy("1.33", cluster), ElementsAre("wide +1"));
  EXPECT_THAT(IncreasesBy("1.34", cluster), ElementsAre("tall +1"));
}

TEST(Release134, AvoidsADrainingMemberAsTheTemplate) {
  const Cluster cluster =
      ClusterOf({AGroup("g").Cpu("8"), ANode("a").Pool("g").Taint("ToBeDeletedByClusterAutoscaler"),
                 APod("big").Cpu("6")});
  EXPECT_THAT(IncreasesBy("1.33", cluster), IsEmpty());
  EXPECT_THAT(IncreasesBy("1.34", cluster), ElementsAre("g +1"));
}

TEST(Release134, LeavesExpendableDaemonsOutOfTheTemplate) {
  const Cluster cluster =
      ClusterOf({AGroup("g"), ANode("a").Pool("g"), AFiller(), APod("big").Cpu("4"),
                 APod("agent").Cpu("1").Priority(-20).On("a").OwnedBy("DaemonSet", "agent")});
  EXPECT_THAT(IncreasesBy("1.33", cluster), IsEmpty());
  EXPECT_THAT(IncreasesBy("1.34", cluster), ElementsAre("g +1"));
}

TEST(Release134, ExpectsEveryNodeCriticalDaemonSet) {
  const Cluster cluster = ClusterOf(
      {AGroup("g"), ANode("a").Pool("g"), AFiller(), APod("web").Cpu("2").Times(2),
       AnObject("apps/v1", "DaemonSet", "agent")
           .Set("spec.template.spec.priorityClassName", "system-node-critical")
           .Add("spec.template.spec.containers", "{name: a, resources: {requests: {cpu: 1}}}")});
  EXPECT_THAT(IncreasesBy("1.33", cluster), ElementsAre("g +1"));
  EXPECT_THAT(IncreasesBy("1.34", cluster), ElementsAre("g +2"));
}

TEST(Release134, LabelsItsTemplates) {
  const Cluster cluster = ClusterOf(
      {AGroup("g"), APod("web").Selects("cluster-autoscaler.kubernetes.io/template-node", "true")});
  EXPECT_THAT(IncreasesBy("1.33", cluster), IsEmpty());
  EXPECT_THAT(IncreasesBy("1.34", cluster), ElementsAre("g +1"));
}

TEST(Release134, TriesTheOtherNodesWhenHostnameSpreadRefusesTheLast) {
  const Cluster cluster = ClusterOf(
      {AGroup("g"),
       APod("web")
           .Label("app", "web")
           .OwnedBy("ReplicaSet", "web")
           .Spread("{maxSkew: 1, minDomains: 2, topologyKey: kubernetes.io/hostname, "
                   "whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}")
           .Times(6)});
  EXPECT_THAT(IncreasesBy("1.33", cluster), ElementsAre("g +4"));
  EXPECT_THAT(IncreasesBy("1.34", cluster), ElementsAre("g +2"));
}

TEST(Release135, HasAllowedSchedulerNames) {
  const Cluster cluster = ClusterOf({AGroup("g"), APod("job").Set("spec.schedulerName", "batch")});
  const Setting allowed{"allowed-scheduler-names", "default-scheduler"};
  EXPECT_THAT(IncreasesBy("1.34", cluster, {allowed}), ElementsAre("g +1"));
  EXPECT_THAT(IncreasesBy("1.35", cluster, {allowed}), IsEmpty());
}

TEST(Release136, WarnsOfTheFastPathWhichIsNotModelled) {
  const Request request{.settings = {{"fastpath-binpacking-enabled", "true"}}};
  EXPECT_THAT(ExplainScaleUp(ClusterOf({AGroup("g")}), request).result.warnings(),
              Contains(HasSubstr("--fastpath-binpacking-enabled is not modelled")));
}

TEST(Release137, ForgetsAPodNominatedForANodeThatIsGone) {
  const Cluster cluster = ClusterOf({AGroup("g"), APod("web").NominatedFor("gone")});
  EXPECT_THAT(IncreasesBy("1.36", cluster), ElementsAre("g +1"));
  EXPECT_THAT(IncreasesBy("1.37", cluster), IsEmpty());
}

}  // namespace
}  // namespace plimsoll::test
