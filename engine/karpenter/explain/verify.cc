#include <algorithm>
#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/readable_amounts.h>
#include <plimsoll/engine/karpenter/explain/explain.h>
#include <plimsoll/engine/karpenter/explain/finding_text.h>
#include <plimsoll/engine/karpenter/explain/fit_status_text.h>
#include <plimsoll/engine/karpenter/provisioning/provisioner.h>

namespace plimsoll::karpenter {
namespace {

// Karpenter repeats a node's event at least this often while it holds.
constexpr Duration kEventLifetime = std::chrono::minutes(16);

// The newest event on each node and pod, by "Kind/namespace/name".
std::map<std::string, const kube::Event*> NewestEvents(const Objects& objects) {
  std::map<std::string, const kube::Event*> newest;
  for (const Object* object : objects.OfKind(Kind::kEvent)) {
    const auto& event = object->As<kube::Event>();
    const kube::Event::Subject& subject = event.involved_object();
    const kube::Event*& known =
        newest[ObjectName(subject.kind(), subject.namespace_(), subject.name())];
    if (known == nullptr || TimeOf(event.last_timestamp()) >= TimeOf(known->last_timestamp()))
      known = &event;
  }
  return newest;
}

// Leaves out the pod or budget in brackets, since Karpenter names any one of several.
std::string_view GistOfEvent(std::string_view message) {
  return message.substr(0, std::min(message.find(" ("), message.find(", ")));
}

// Compares the NodeClaim's own record with what Plimsoll works out for it.
void CheckClaim(const ClusterState& state, HostId id, StatusCheck& check) {
  const Dictionary& dictionary = state.context().dictionary;
  const NodeClaim& claim = state[id].claim.value();
  const std::optional<Drift> drift = DriftOf(state, id);
  if (drift.has_value() != static_cast<bool>(claim.drift_reason)) {
    check.observed = claim.drift_reason
                         ? fmt::format("Drifted ({})", dictionary[claim.drift_reason])
                         : "not Drifted";
    check.predicted = drift ? fmt::format("Drifted ({})", drift->reason) : "not Drifted";
    return;
  }
  // A claim's memory may be a guess that a node has since corrected, so it is not compared.
  const InstanceTypes& offered = *state[id].pool->offered;
  const TypeId type = offered.Find(InstanceTypeOf(dictionary, claim.node));
  for (const ResourceId resource : {kCpu, kPodSlots, kEphemeralStorage, kGpu}) {
    if (!type || drift || !state.context().snapshot.cluster().catalog) break;
    const Amount observed{resource, AmountOf(dictionary[claim.node.allocatable], resource)};
    const Amount predicted{resource, AmountOf(dictionary[offered[type].allocatable], resource)};
    if (observed.value == predicted.value) continue;
    check.observed = AmountWithName(dictionary, observed) + " allocatable";
    check.predicted = AmountWithName(dictionary, predicted) + " allocatable";
  }
}

void CheckEvent(Judge& judge, HostId id, const kube::Event& event, StatusCheck& check) {
  const ClusterState& state = judge.state();
  const Time said = TimeOf(event.last_timestamp());
  const Time dumped = state.context().snapshot.cluster().newest_time;
  // No dump shows a nomination, and a node whose pods have changed may be judged differently.
  if (event.message().starts_with("Node is nominated") ||
      said < state[id].claim.value().last_pod_event || said + kEventLifetime < dumped)
    return;

  const Verdict verdict = judge.VerdictOn(id);
  std::string predicted =
      verdict.IsRemovable() ? fmt::format("it can go ({})", verdict.why_removable) : "";
  for (const Verdict::Finding& finding : verdict.findings) {
    const UnremovableReason reason = DescribeFinding(judge, verdict, finding);
    if (GistOfEvent(reason.message) == GistOfEvent(event.message())) return;
    if (predicted.empty())
      predicted = reason.message.empty() ? "it " + reason.text : reason.message;
  }
  check.observed = event.message();
  check.predicted = std::move(predicted);
}

// Karpenter orders equal pods by age and uid, so each pod's own fate can be compared.
void CheckPendingPods(const ClusterState& state,
                      const std::map<std::string, const kube::Event*>& events,
                      std::vector<StatusCheck>& checks) {
  Context& context = state.context();
  DomainCounter counter(state);
  const Pass pass = RunPass(counter, WaitingPods(state), {.explains = true});
  for (const PodId pod : context.snapshot.pending_pods()) {
    const auto event = events.find("Pod/" + context.snapshot.cluster().NameOf(pod));
    if (event == events.end() || !IsUnschedulable(context, pod) ||
        !WhyIgnored(context, pod).empty())
      continue;
    const auto failure = std::ranges::find(pass.unplaced, pod, &Pass::Unplaced::pod);
    StatusCheck& check = checks.emplace_back(StatusCheck{.pod = pod});
    if ((failure == pass.unplaced.end()) == (event->second->reason() == "Nominated")) continue;
    check.observed = event->second->message();
    check.predicted = failure == pass.unplaced.end()
                          ? "Karpenter finds it a node"
                          : "it " + NearestFitStatusText(state, pod, failure->refusals);
  }
}

}  // namespace

std::vector<StatusCheck> Verify(Context& context, Present now) {
  const ClusterState state(context, now);
  Judge judge(state);
  const std::map<std::string, const kube::Event*> events = NewestEvents(context.snapshot.objects());
  std::vector<StatusCheck> checks;
  for (const HostId id : state.hosts().ids()) {
    const Host& host = state[id];
    if (!host.node || !host.claim || !host.claim->name || host.pool == nullptr) continue;
    StatusCheck& check = checks.emplace_back(StatusCheck{.node = host.node});
    // Karpenter stops updating the conditions of a claim that is being deleted.
    if (!host.claim->is_deleted) CheckClaim(state, id, check);
    const auto event = events.find("Node/" + context.snapshot.cluster().NameOf(host.node));
    if (check.observed.empty() && event != events.end())
      CheckEvent(judge, id, *event->second, check);
  }
  CheckPendingPods(state, events, checks);
  return checks;
}

}  // namespace plimsoll::karpenter
