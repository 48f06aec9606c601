#include <plimsoll/cluster/compile/fields.h>

#include "admission_fixture.h"

namespace plimsoll {
namespace {

using testing::ElementsAre;

constexpr const char* kPinned = "requires [node.kubernetes.io/capacity In on-demand] costs 20000";
constexpr const char* kOnSpot = "prefers [node.kubernetes.io/capacity In spot] costs 100";

std::string Watered(int low, int high, const char* node_label = "node.kubernetes.io/capacity") {
  return fmt::format(R"(
kind: Node
metadata: {{name: a, labels: {{{}: spot}}}}
---
kind: Deployment
metadata:
  name: web
  annotations:
    webhook-demo.com/schedule-compensation: "true"
    webhook-demo.com/low-water-level: "{}"
    webhook-demo.com/high-water-level: "{}"
---
kind: ReplicaSet
metadata: {{name: web-1, ownerReferences: [{{kind: Deployment, name: web, controller: true}}]}})",
                     node_label, low, high);
}

kube::Pod Replica(const std::string& spec = "") {
  return ApiServer::PodWith(
      "containers: [{name: app}], " + spec,
      "labels: {pod-template-hash: one}, ownerReferences: [{kind: ReplicaSet, "
      "name: web-1, controller: true}]");
}

// Where the next such pod would be sent.
std::string Next(ApiServer& server, const kube::Pod& draft = Replica()) {
  const kube::Pod pod = server.Admitted(draft);
  std::string text;
  const auto describe = [&](const char* verb, const kube::NodeSelectorTerm& term) {
    text += verb;
    for (const kube::Requirement& each : term.match_expressions()) {
      text += fmt::format(" [{} {} {}]", each.key(), each.operator_(), each.values(0));
    }
    text += " ";
  };
  const kube::NodeAffinity& affinity = pod.spec().affinity().node_affinity();
  for (const auto& term : affinity.required().node_selector_terms()) describe("requires", term);
  for (const auto& each : affinity.preferred()) describe("prefers", each.preference());
  const std::string* cost =
      FindValue(pod.metadata().annotations(), "controller.kubernetes.io/pod-deletion-cost");
  return cost != nullptr ? text + "costs " + *cost : text;
}

TEST(WaterLevels, PinExactlyTheLowLevel) {
  ApiServer server(Watered(3, 5));
  EXPECT_TRUE(server.admission().DependsOnSiblings(Replica()));
  for (int replica = 0; replica < 10; ++replica) {
    EXPECT_EQ(Next(server), replica < 3 ? kPinned : kOnSpot) << replica;
    server.Create(Replica());
  }
}

TEST(WaterLevels, WithTheCapRequireSpotPastTheHighLevel) {
  ApiServer server(Watered(1, 2), {{"water-level-cap", "true"}});
  server.Create(Replica());
  EXPECT_EQ(Next(server), kOnSpot);
  server.Create(Replica());
  EXPECT_EQ(Next(server), "requires [node.kubernetes.io/capacity In spot] costs 100");
}

TEST(WaterLevels, NarrowEachTermAndCountSuchAPodOnce) {
  ApiServer server(Watered(2, 5));
  const kube::Pod zonal = Replica(R"(affinity: {nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
        {matchExpressions: [{key: zone, operator: In, values: [a]}]},
        {matchExpressions: [{key: zone, operator: In, values: [b]}]}]}}})");
  server.Create(zonal);
  EXPECT_EQ(Next(server, zonal),
            "requires [zone In a] [node.kubernetes.io/capacity In on-demand] "
            "requires [zone In b] [node.kubernetes.io/capacity In on-demand] costs 20000");
}

TEST(WaterLevels, ReplaceATerminatingPinnedPodWithAPinnedOne) {
  ApiServer server(Watered(1, 5));
  const PodId id = server.Create(Replica());
  Pod terminating = server.snapshot().pod(id);
  terminating.deleted = Time(std::chrono::hours(1));
  server.snapshot().UpdatePod(id, terminating);
  EXPECT_EQ(Next(server), kPinned);
}

TEST(WaterLevels, GiveEachRevisionItsOwnFloor) {
  ApiServer server(Watered(1, 5));
  server.Create(Replica());
  kube::Pod rolled = Replica();
  SetValue(*rolled.mutable_metadata()->mutable_labels(), "pod-template-hash", "two");
  EXPECT_EQ(Next(server, rolled), kPinned);
}

TEST(WaterLevels, KeepAPodsOwnDeletionCost) {
  ApiServer server(Watered(1, 5));
  kube::Pod pod = Replica();
  SetValue(*pod.mutable_metadata()->mutable_annotations(),
           "controller.kubernetes.io/pod-deletion-cost", "-5");
  EXPECT_THAT(Next(server, pod), testing::EndsWith("costs -5"));
}

TEST(WaterLevels, LeaveOtherPodsAlone) {
  ApiServer server(Watered(1, 5));
  const kube::Pod bare = ApiServer::PodUsing("");
  EXPECT_EQ(Next(server, bare), "");
  EXPECT_FALSE(server.admission().DependsOnSiblings(bare));

  ApiServer without_high(Watered(1, 0));
  EXPECT_EQ(Next(without_high), "");
}

TEST(WaterLevels, GoByTheProvidersLabelOrTheUsers) {
  ApiServer eks(Watered(1, 5, "eks.amazonaws.com/capacityType"));
  EXPECT_EQ(Next(eks), "requires [eks.amazonaws.com/capacityType In ON_DEMAND] costs 20000");
  ApiServer aks(Watered(1, 5, "kubernetes.azure.com/scalesetpriority"));
  EXPECT_EQ(Next(aks), "requires [kubernetes.azure.com/scalesetpriority NotIn spot] costs 20000");
  ApiServer own(Watered(1, 5, "tier"), {{"capacity-label", "tier=firm:spot"}});
  EXPECT_EQ(Next(own), "requires [tier In firm] costs 20000");
}

TEST(WaterLevels, WarnOfALowLevelAboveTheHighAndOfAMissingLabel) {
  ApiServer server(Watered(3, 2, "tier"));
  server.Create(Replica());
  EXPECT_THAT(
      server.warnings(),
      ElementsAre("Deployment/default/web has a low water level of 3, above its high one of 2.",
                  "Water levels go by the label node.kubernetes.io/capacity, which no node or "
                  "node group has: name the right one with --capacity-label."));
}

}  // namespace
}  // namespace plimsoll
