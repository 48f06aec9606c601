#include <bit>
#include <map>
#include <set>

#include <fmt/format.h>

#include <plimsoll/api/internal/holdup.h>
#include <plimsoll/api/internal/reasons.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/claims.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/predicates/shortage.h>

namespace plimsoll {
namespace {

constexpr std::string_view kOutOfResources = "Resources";
constexpr std::string_view kOutOfNodes = "NoNode";

// The nodes that a pod is meant for, by what they say against it.
struct Objections {
  int node_count = 0;
  std::map<std::string, int> shortages;                 // By the scheduler's reason.
  std::map<std::string_view, std::string> constraints;  // A reason from each other plugin.
};

Objections ObjectionsTo(const Snapshot& snapshot, const PodFit& fit) {
  Objections objections;
  for (std::size_t word = 0; word < snapshot.nodes().word_count(); ++word) {
    const Word meant = fit.KeepFixed(word, snapshot.nodes().word(word));
    if (meant == 0) continue;
    objections.node_count += std::popcount(meant);
    for (const auto& [check, nodes] : fit.Diagnose(word, meant)) {
      if (check->plugin == "NodeResourcesFit") {
        objections.shortages[check->reason] += std::popcount(nodes);
      } else {
        objections.constraints.emplace(check->plugin, check->reason);
      }
    }
  }
  return objections;
}

// "zone", "node", or the keys themselves.
std::string DomainWords(const Dictionary& dictionary, const std::vector<Symbol>& keys) {
  std::set<std::string> words;
  for (const Symbol key : keys) {
    const bool is_zone = key == symbols::kZone || key == symbols::kBetaZone;
    words.emplace(is_zone ? "zone" : key == symbols::kHostname ? "node" : dictionary[key]);
  }
  return fmt::format("{}", fmt::join(words, " and "));
}

Holdup ConstraintHoldup(const Snapshot& snapshot, PodId pod, std::string_view plugin,
                        const std::string& reason) {
  const Shape& shape = snapshot.shape(pod);
  std::vector<Symbol> keys;
  if (plugin == "PodTopologySpread") {
    for (const SpreadConstraint& each : shape.spread) {
      if (each.required) keys.push_back(each.topology_key);
    }
    const std::string domain = keys.empty() ? "domain" : DomainWords(snapshot.dictionary(), keys);
    return {"Spread", fmt::format("its spread constraint needs a {} that has no room", domain)};
  }
  if (plugin == "NodePorts") return {"HostPort", "its host port is taken on every node with room"};
  if (plugin != "InterPodAffinity") {
    return {plugin.starts_with("Volume") || plugin == "NodeVolumeLimits" ? "Volume" : kOutOfNodes,
            reason};
  }
  if (reason.find("existing pods") != std::string::npos) {
    return {"Affinity", "other pods' anti-affinity keeps it off every node with room"};
  }
  const bool repels = reason.find("anti-affinity") != std::string::npos;
  for (const Term& term : shape.terms) {
    if (term.role == (repels ? Term::Role::kAntiAffinity : Term::Role::kAffinity)) {
      keys.push_back(term.topology_key);
    }
  }
  return {"Affinity", fmt::format("its {}affinity rules out every {} with room",
                                  repels ? "anti-" : "", DomainWords(snapshot.dictionary(), keys))};
}

// Where its volumes tie it to: zones, or nodes. Empty if they tie it to nothing.
std::string WhereVolumesAre(const Snapshot& snapshot, PodId pod) {
  const Dictionary& dictionary = snapshot.dictionary();
  std::set<std::string> places;
  for (const PodClaim& each : ClaimsOf(snapshot.cluster(), snapshot.pod(pod))) {
    const Volume* volume =
        each.claim != nullptr ? VolumeOf(snapshot.objects(), *each.claim) : nullptr;
    if (volume == nullptr) continue;
    for (const Symbol key : {symbols::kZone, symbols::kBetaZone}) {
      if (const Symbol zone = dictionary[volume->labels].Get(key)) places.emplace(dictionary[zone]);
    }
    for (const Selector& term : dictionary[volume->affinity].terms) {
      for (const Requirement& requirement : term.requirements) {
        if (requirement.op != Requirement::Operator::kIn) continue;
        for (const Symbol value : requirement.values) places.emplace(dictionary[value]);
      }
    }
  }
  return ListOf(std::vector(places.begin(), places.end()), 2);
}

std::string ShortageText(const Snapshot& snapshot, PodId pod, const Objections& objections) {
  const Dictionary& dictionary = snapshot.dictionary();
  const Amount scarcest = std::ranges::max(snapshot.shape(pod).requests, {}, [&](Amount request) {
    const auto found = objections.shortages.find(ShortageReason(dictionary, request.resource));
    return found != objections.shortages.end() ? found->second : 0;
  });
  return fmt::format("{} out on the {} that it may use",
                     scarcest.resource == kPodSlots
                         ? "slots for pods run"
                         : fmt::format("{} runs", dictionary[scarcest.resource]),
                     Counted(objections.node_count, "node"));
}

// A constraint is to blame if it keeps the pod off a node that has room, since filters that come
// after NodeResourcesFit speak only of such nodes.
Holdup HoldupOnPresentNodes(Study& study, PodId pod) {
  const Snapshot& snapshot = study.snapshot();
  if (snapshot.shape(pod).gated) return {"Controller", "its scheduling gates hold it back"};
  const PodFit& fit = study.scheduler().FrameworkOf(pod).checker().FitOf(pod);
  if (!fit.rejection().empty()) {
    return {snapshot.cohort(pod).claims.empty() ? kOutOfNodes : "Volume", fit.rejection()};
  }
  const Objections objections = ObjectionsTo(snapshot, fit);
  if (!objections.constraints.empty()) {
    const auto& [plugin, reason] = *objections.constraints.begin();
    return ConstraintHoldup(snapshot, pod, plugin, reason);
  }
  if (const std::string place = WhereVolumesAre(snapshot, pod); !place.empty()) {
    return {"Volume", fmt::format("its volume is in {}, where no node can take it", place)};
  }
  if (objections.node_count == 0) return {kOutOfNodes, "there is no node that it may use"};
  return {kOutOfResources, ShortageText(snapshot, pod, objections)};
}

}  // namespace

Holdup HoldupOf(Study& study, const std::string& workload, PodId pending, bool may_grow) {
  const Ledger& ledger = study.planner().ledger();
  if (!pending) {
    if (const auto refused = ledger.rejections.find(workload); refused != ledger.rejections.end()) {
      const Refusal& refusal = refused->second.refusal;
      return {"Admission", fmt::format("{} refuses it: {}", refusal.plugin, refusal.reason)};
    }
    const auto stall = ledger.stalls.find(workload);
    return {"Controller",
            stall != ledger.stalls.end() ? stall->second : "its controller makes no other pod"};
  }

  Holdup holdup = HoldupOnPresentNodes(study, pending);
  if (!may_grow) return holdup;
  std::vector<std::vector<Prospect>> prospects;
  const std::string outlook =
      study.ScaleUpOutlook({pending}, study.planner().after_all_waits(), &prospects).front();
  std::vector<std::string> held_back;
  for (const Prospect& each : prospects.front()) {
    if (!each.misfit.empty() || !each.obstacle || !each.node.group) continue;
    const NodeGroup& group = study.snapshot().group(each.group);
    held_back.push_back(group.name + " " + ObstacleText(group, each.obstacle));
  }
  if (!held_back.empty()) {
    holdup.text += "; " + ListOf(held_back, 3);
  } else if (holdup.cause == kOutOfResources || holdup.cause == kOutOfNodes) {
    holdup.text += "; " + outlook;
  }
  return holdup;
}

}  // namespace plimsoll
