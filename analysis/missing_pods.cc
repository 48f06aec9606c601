#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include <plimsoll/analysis/missing_pods.h>
#include <plimsoll/analysis/pending_pods.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/claims.h>
#include <plimsoll/engine/autoscaling/scale_up_text.h>
#include <plimsoll/predicates/filter_status_text.h>

namespace plimsoll {
namespace {

constexpr std::string_view kOutOfResources = "Resources";
constexpr std::string_view kOutOfNodes = "NoNode";

// The checks that a pod fails on the nodes that its labels and tolerations allow.
struct FailedChecks {
  int node_count = 0;
  std::map<ResourceId, int> shortages;  // How many of those nodes are short of each resource.
  std::map<Cause::Type, NodeSet> constraints;  // The nodes that fail each of the other checks.
};

FailedChecks FindFailedChecks(const Snapshot& snapshot, const PodFit& fit) {
  FailedChecks failed;
  for (std::size_t word = 0; word < snapshot.nodes().word_count(); ++word) {
    const Word meant = fit.KeepFixed(word, snapshot.nodes().word(word));
    if (meant == 0) continue;
    failed.node_count += std::popcount(meant);
    for (const auto& [check, nodes] : fit.Diagnose(word, meant)) {
      if (check->cause.type == Cause::Type::kResource && check->room) {
        failed.shortages[check->room->resource] += std::popcount(nodes);
      } else {
        NodeSet& failing = failed.constraints[check->cause.type];
        for (Word left = nodes; left != 0; left &= left - 1)
          failing.Insert(FirstOf<NodeId>(word, left));
      }
    }
  }
  return failed;
}

std::string_view NameOfCause(const Cause& cause) {
  switch (cause.type) {
    using enum Cause::Type;
    case kSpread:
      return "Spread";
    case kDevices:
    case kDeviceClaimNotReady:
      return kOutOfResources;
    case kHostPort:
      return "HostPort";
    case kPodAffinity:
    case kPodAntiAffinity:
    case kExistingPodsAntiAffinity:
      return "Affinity";
    default:
      return cause.IsAboutVolumes() ? "Volume" : kOutOfNodes;
  }
}

// What keeps the pod off the nearest of `nodes`, which must not be empty unless the pod is
// rejected.
MissingPodsReason ReasonOnNearest(const Snapshot& snapshot, const PodFit& fit, PodId pod,
                                  const NodeSet& nodes) {
  const FilterStatus status =
      FilterStatusOn(snapshot, fit, pod, NearestNode(snapshot, fit, pod, nodes));
  const bool only_neighbours = status.cause.IsAboutOtherPods() && status.shortfalls.empty();
  return {
      NameOfCause(status.cause),
      "it " + FilterStatusText(snapshot.dictionary(), status,
                               only_neighbours ? "the nearest node with room" : "the nearest node",
                               "in use")};
}

// Names the first claim whose volume ties the pod to some zones or nodes. Empty if there is none.
std::string TiedVolumeText(const Snapshot& snapshot, PodId pod) {
  const Dictionary& dictionary = snapshot.dictionary();
  for (const PodClaim& each : ClaimsOf(snapshot.cluster(), snapshot.pod(pod))) {
    const Volume* volume =
        each.claim != nullptr ? VolumeOf(snapshot.objects(), *each.claim) : nullptr;
    if (volume == nullptr) continue;
    std::set<std::string> places;
    for (const Symbol key : {symbols::kZone, symbols::kBetaZone}) {
      if (const Symbol zone = dictionary[volume->labels].Get(key)) places.emplace(dictionary[zone]);
    }
    for (const Selector& term : dictionary[volume->affinity].terms) {
      for (const Requirement& requirement : term.requirements) {
        if (requirement.op != Requirement::Operator::kIn) continue;
        for (const Symbol value : requirement.values) places.emplace(dictionary[value]);
      }
    }
    if (places.empty()) continue;
    return fmt::format("the volume of its claim {} is in {}, where no node can take it", each.name,
                       ListOf(places, 2));
  }
  return "";
}

std::string ShortageText(const Snapshot& snapshot, PodId pod, const FailedChecks& failed) {
  const Dictionary& dictionary = snapshot.dictionary();
  const Amount scarcest = std::ranges::max(snapshot.shape(pod).requests, {}, [&](Amount request) {
    const auto found = failed.shortages.find(request.resource);
    return found != failed.shortages.end() ? found->second : 0;
  });
  return fmt::format("{} out on the {} that it may use",
                     scarcest.resource == kPodSlots
                         ? "slots for pods run"
                         : fmt::format("{} runs", dictionary[scarcest.resource]),
                     Counted(failed.node_count, "node"));
}

// A constraint is blamed if it keeps the pod off a node that has room. The filters that run after
// NodeResourcesFit only see such nodes.
MissingPodsReason ReasonOnPresentNodes(AnalysisContext& context, PodId pod, bool may_grow) {
  const Snapshot& snapshot = context.snapshot();
  if (snapshot.shape(pod).gated) return {"Controller", "it " + GatesText(snapshot, pod)};
  if (std::string gang = GangTexts(context.plane(), {pod}).front(); !gang.empty())
    return {kOutOfResources, "it " + gang};
  const PodFit& fit = context.scheduler().FrameworkOf(pod).checker().FitOf(pod);
  if (!fit.rejection().empty()) return ReasonOnNearest(snapshot, fit, pod, {});
  if (const std::string why = WhyNoVerdict(snapshot, fit, pod); !why.empty())
    return {kOutOfNodes, "it " + why};
  const FailedChecks failed = FindFailedChecks(snapshot, fit);
  if (!failed.constraints.empty())
    return ReasonOnNearest(snapshot, fit, pod, failed.constraints.begin()->second);
  if (std::string text = TiedVolumeText(snapshot, pod); !text.empty())
    return {"Volume", std::move(text)};
  if (failed.node_count == 0) {
    // The verdict on a new node names the label or the taint, if there is one to follow.
    const bool is_named_later = may_grow && !snapshot.cluster().groups.empty();
    return {kOutOfNodes,
            "there is no node that it may use" +
                (is_named_later || snapshot.nodes().empty()
                     ? ""
                     : ": " + ReasonOnNearest(snapshot, fit, pod, snapshot.nodes()).text)};
  }
  return {kOutOfResources, ShortageText(snapshot, pod, failed)};
}

}  // namespace

MissingPodsReason WhyPodsAreMissing(AnalysisContext& context, const std::string& workload,
                                    PodId pending, bool may_grow) {
  const EventRecord& record = context.plane().record();
  if (!pending) {
    if (const auto refused = record.rejections.find(workload); refused != record.rejections.end()) {
      const AdmissionError& error = refused->second.error;
      return {"Admission", fmt::format("{} refuses it: {}", error.plugin, error.reason)};
    }
    const auto stall = record.stalls.find(workload);
    return {"Controller",
            stall != record.stalls.end() ? stall->second : "its controller makes no other pod"};
  }

  MissingPodsReason why = ReasonOnPresentNodes(context, pending, may_grow);
  if (!may_grow) return why;
  const ScaleUpInfo info =
      ScaleUpInfosOf(context.plane(), context.plane().present(), {pending}).front();
  if (const std::string held_back = HeldBackText(context.snapshot(), info.pools);
      !held_back.empty()) {
    why.text += "; " + held_back;
  } else if (why.cause == kOutOfResources || why.cause == kOutOfNodes) {
    why.text += "; " + ScaleUpText(context.snapshot(), info);
  }
  return why;
}

}  // namespace plimsoll
