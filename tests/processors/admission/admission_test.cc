#include <plimsoll/cluster/compile/fields.h>
#include <plimsoll/proto/policy.pb.h>

#include "admission_fixture.h"

namespace plimsoll {
namespace {

using testing::ElementsAre;
using testing::StrEq;
using testing::ThrowsMessage;

kube::Pod PlainPod(const std::string& more = "") {
  return ApiServer::PodWith("containers: [{name: app}], " + more);
}

TEST(AdmissionFlags, NameTheNearestPluginToAnUnknownOne) {
  EXPECT_THAT(
      [] { ApiServer("", {{"enable-admission-plugins", "PodNodeSelecter"}}); },
      ThrowsMessage<InputError>(StrEq("--enable-admission-plugins: unknown plugin "
                                      "\"PodNodeSelecter\"; did you mean PodNodeSelector?")));
}

TEST(AdmissionFlags, WarnOnlyOfPluginsThatBearOnPods) {
  ApiServer server("", {{"enable-admission-plugins", "NodeRestriction,AlwaysDeny"}});
  EXPECT_THAT(
      server.warnings(),
      ElementsAre("The admission plugin AlwaysDeny is not modelled: it is taken to be off."));
}

TEST(Admission, NamesWebhooksOnceAndOnlyWhenAPodIsAdmitted) {
  ApiServer server("kind: MutatingWebhookConfiguration\nmetadata: {name: istio}");
  EXPECT_THAT(server.warnings(), ElementsAre());
  server.Create(PlainPod());
  server.Create(PlainPod());
  EXPECT_THAT(server.warnings(),
              ElementsAre("New pods do not go through MutatingWebhookConfiguration "
                          "istio, which Plimsoll cannot run."));
}

TEST(PodValidation, ListsEveryFault) {
  EXPECT_EQ(
      ApiServer().Verdict(
          ApiServer::PodUsing("requests: {cpu: 2, a.io/gpu: 1}, limits: {cpu: 0.5}")),
      "Validation: [spec.containers[0].resources.limits: Required value: Limit must be set for "
      "non overcommitable resources, spec.containers[0].resources.requests: Invalid value: "
      "\"2\": must be less than or equal to cpu limit of 500m]");
}

TEST(PodValidation, RefusesWhatWouldNotCompile) {
  kube::Pod pod = PlainPod();
  pod.mutable_spec()->add_topology_spread_constraints()->set_max_skew(0);
  EXPECT_EQ(
      ApiServer().Verdict(pod),
      "Validation: spec.topologySpreadConstraints[0].maxSkew: Invalid value: must be at least 1");
  EXPECT_EQ(ApiServer().Verdict(kube::Pod()), "Validation: spec.containers: Required value");
}

TEST(LimitRanger, CompletesAHandWrittenRange) {
  ApiServer server(R"(
kind: LimitRange
metadata: {name: cpu}
spec: {limits: [{type: Container, max: {cpu: 1.5}}]})");
  const kube::Pod pod = server.Admitted(PlainPod());
  EXPECT_EQ(pod.spec().containers(0).resources().requests(0).value().text(), "1500m");
  EXPECT_EQ(server.Verdict(ApiServer::PodUsing("limits: {cpu: 2}")),
            "LimitRanger: maximum cpu usage per Container is 1500m, but limit is 2");
}

TEST(PodNodeSelector, MergesTheClusterDefaultAndHoldsToTheWhitelist) {
  ApiServer server(R"(
kind: AdmissionConfiguration
plugins:
- name: PodNodeSelector
  configuration:
    podNodeSelectorPluginConfig: {clusterDefaultNodeSelector: pool=a, default: pool=a})",
                   {{"enable-admission-plugins", "PodNodeSelector"}});
  EXPECT_EQ(server.Admitted(PlainPod()).spec().node_selector(0).value(), "a");
  EXPECT_EQ(
      server.Verdict(PlainPod("nodeSelector: {pool: b}")),
      "PodNodeSelector: pod node label selector conflicts with its namespace node label selector");
  EXPECT_EQ(
      server.Verdict(PlainPod("nodeSelector: {disk: ssd}")),
      "PodNodeSelector: pod node label selector labels conflict with its namespace whitelist");
}

TEST(PodNodeSelector, WarnsOfSettingsInAnotherFile) {
  ApiServer server("kind: AdmissionConfiguration\nplugins: [{name: PodNodeSelector, path: s.yaml}]",
                   {{"enable-admission-plugins", "PodNodeSelector"}});
  server.Create(PlainPod());
  EXPECT_THAT(
      server.warnings(),
      ElementsAre("PodNodeSelector's settings are in \"s.yaml\", which is not read: put them "
                  "under `configuration` in the AdmissionConfiguration."));
}

TEST(PodPriority, ComesFromTheOneGlobalDefault) {
  ApiServer server("kind: PriorityClass\nmetadata: {name: usual}\nvalue: 7\nglobalDefault: true");
  EXPECT_EQ(server.Admitted(PlainPod()).spec().priority(), 7);
  EXPECT_EQ(server.Verdict(PlainPod("priorityClassName: high")),
            "Priority: no PriorityClass with name high was found");

  kube::PriorityClass rival;
  rival.mutable_metadata()->set_name("rival");
  rival.set_global_default(true);
  EXPECT_EQ(
      server.Verdict(rival),
      "Priority: PriorityClass usual is already marked as default. Only one default can exist");
  rival.mutable_metadata()->set_name("usual");
  EXPECT_EQ(server.Verdict(rival),
            "Validation: value: Forbidden: may not be changed in an update.");
}

TEST(PodTolerationRestriction, RefusesUnderAMalformedAnnotation) {
  ApiServer server(R"(
kind: Namespace
metadata: {name: default, annotations: {scheduler.alpha.kubernetes.io/defaultTolerations: "[3]"}})",
                   {{"enable-admission-plugins", "PodTolerationRestriction"}});
  EXPECT_EQ(server.Verdict(PlainPod()),
            "PodTolerationRestriction: annotation scheduler.alpha.kubernetes.io/defaultTolerations "
            "of namespace default is not a JSON list of tolerations");
}

TEST(ResourceQuota, CountsAHandWrittenQuotaAndFollowsPods) {
  ApiServer server(R"(
kind: ResourceQuota
metadata: {name: team}
spec: {hard: {requests.memory: 3Gi}}
---
kind: Pod
metadata: {name: old}
spec: {containers: [{name: app, resources: {requests: {memory: 1Gi}}}]})");
  const kube::Pod pod = ApiServer::PodUsing("requests: {memory: 2Gi}");
  EXPECT_TRUE(server.admission().DependsOnSiblings(pod));
  EXPECT_EQ(server.Verdict(PlainPod()),
            "ResourceQuota: failed quota: team: must specify requests.memory for: app");

  server.Create(pod);
  EXPECT_EQ(server.Verdict(pod),
            "ResourceQuota: exceeded quota: team, requested: requests.memory=2Gi, used: "
            "requests.memory=3Gi, limited: requests.memory=3Gi");
  server.admission().Charge(pod, -1);
  EXPECT_EQ(server.Verdict(pod), "admitted");
}

}  // namespace
}  // namespace plimsoll
