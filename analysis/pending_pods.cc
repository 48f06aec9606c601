#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include <plimsoll/analysis/pending_pods.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/kept_pod.h>
#include <plimsoll/engine/autoscaling/scale_up_text.h>
#include <plimsoll/engine/scheduler/judgement.h>
#include <plimsoll/predicates/filter_status_text.h>

namespace plimsoll {
namespace {

// Why no autoscaler can help the pod; empty if one may.
std::string WhyNoNodeHelps(ControlPlane& plane, Gangs& gangs, PodId pod) {
  const Snapshot& snapshot = plane.snapshot();
  if (snapshot.shape(pod).gated) return GatesText(snapshot, pod);
  if (snapshot.pod(pod).IsTerminating()) return "is being deleted";
  if (const Gang* gang = gangs.WaitingGangOf(pod); gang != nullptr && gang->is_hidden)
    return "is not marked Unschedulable, so no autoscaler sees it";
  const PodFit& fit = plane.scheduler().FrameworkOf(pod).checker().FitOf(pod);
  if (std::string why = WhyNoVerdict(snapshot, fit, pod); !why.empty()) return why;
  return snapshot.cohort(pod).is_daemon ? "belongs to one node, so a new one cannot help" : "";
}

// The pods of one DaemonSet that fail on their nodes in the same way, whatever the amounts.
struct LikeMisses {
  using Key = std::pair<CohortId, std::vector<std::string>>;

  static Key KeyOf(const Snapshot& snapshot, PodId pod, const FilterStatus& status) {
    Key key{snapshot.pod(pod).cohort, {}};
    for (const Obstacle& each : status.obstacles) key.second.push_back(each.need + each.fact);
    for (const Shortfall& each : status.shortfalls)
      key.second.emplace_back(snapshot.dictionary()[each.resource]);
    return key;
  }

  std::string Text() const {
    return other_nodes.empty() ? first : first + "; likewise on " + ListOf(other_nodes, 2);
  }

  std::string first;
  std::vector<std::string> other_nodes;
  std::vector<std::size_t> places;
};

}  // namespace

std::string GatesText(const Snapshot& snapshot, PodId pod) {
  const kube::PodSpec spec = Unpack(snapshot.dictionary(), snapshot.cohort(pod).key.spec);
  std::vector<std::string> names;
  for (const auto& gate : spec.scheduling_gates()) names.push_back(gate.name());
  return fmt::format("waits for its scheduling gate{} {} to be lifted", names.size() > 1 ? "s" : "",
                     ListOf(names));
}

Representatives::Representatives(const Snapshot& snapshot, const PodList& all) {
  std::map<CohortId, std::size_t> by_cohort;
  for (const PodId id : all) {
    place_of.push_back(IsLikeItsCohort(snapshot, id)
                           ? by_cohort.emplace(snapshot.pod(id).cohort, pods.size()).first->second
                           : pods.size());
    if (place_of.back() == pods.size()) pods.push_back(id);
  }
}

std::vector<ScaleUpInfo> ScaleUpInfosOf(ControlPlane& plane, Present now, const PodList& pods) {
  std::vector<ScaleUpInfo> all(pods.size());
  for (const auto& autoscaler : plane.node_autoscalers()) {
    std::vector<ScaleUpInfo> infos = autoscaler->ExplainPods(now, pods);
    for (std::size_t i = 0; i < pods.size(); ++i) {
      if (all[i].ignored.empty()) all[i].ignored = std::move(infos[i].ignored);
      std::ranges::move(infos[i].pools, std::back_inserter(all[i].pools));
      std::ranges::move(infos[i].limits, std::back_inserter(all[i].limits));
    }
  }
  Gangs gangs(plane.snapshot(), plane.scheduler().profiles());
  for (std::size_t i = 0; i < pods.size(); ++i) {
    // Another autoscaler does consider the pod.
    if (!all[i].pools.empty()) all[i].ignored.clear();
    std::string why = WhyNoNodeHelps(plane, gangs, pods[i]);
    if (!why.empty()) all[i] = {.ignored = std::move(why)};
  }
  return all;
}

std::string ScaleUpText(const Snapshot& snapshot, const ScaleUpInfo& info) {
  return info.ignored.empty() ? BestVerdictText(snapshot, info.pools) : info.ignored;
}

std::vector<std::optional<GangJudgement>> JudgeGangsOf(ControlPlane& plane, const PodList& pods) {
  Snapshot& snapshot = plane.snapshot();
  Gangs gangs(snapshot, plane.scheduler().profiles());
  const Nominations nominations(snapshot);
  std::map<const Gang*, GangJudgement> judged;
  std::vector<std::optional<GangJudgement>> all(pods.size());
  for (std::size_t i = 0; i < pods.size(); ++i) {
    const Gang* gang = snapshot.shape(pods[i]).gated ? nullptr : gangs.WaitingGangOf(pods[i]);
    if (gang == nullptr) continue;
    if (!judged.contains(gang))
      judged[gang] = JudgeGang(snapshot, plane.scheduler(), nominations, *gang);
    all[i] = judged[gang];
  }
  return all;
}

std::vector<std::string> GangTexts(ControlPlane& plane, const PodList& pods) {
  std::vector<std::string> texts;
  for (const std::optional<GangJudgement>& gang : JudgeGangsOf(plane, pods))
    texts.push_back(
        gang && !gang->why.empty() ? fmt::format("is in {}, which {}", gang->name, gang->why) : "");
  return texts;
}

std::vector<std::string> WhyPending(ControlPlane& plane, const PodList& pods,
                                    std::span<const ScaleUpInfo> infos) {
  Snapshot& snapshot = plane.snapshot();
  const Nominations nominations(snapshot);
  std::vector<std::string> texts(pods.size());
  std::map<LikeMisses::Key, LikeMisses> daemons;
  for (std::size_t i = 0; i < pods.size(); ++i) {
    const PodId pod = pods[i];
    const bool is_daemon = snapshot.cohort(pod).is_daemon;
    // If no new node could help, the nearest miss among the existing nodes explains more.
    std::optional<Judgement::NodeStatus> miss;
    if ((is_daemon || snapshot.cluster().groups.empty()) && !snapshot.shape(pod).gated) {
      const PodFit& fit = plane.scheduler().FrameworkOf(pod).checker().FitOf(pod);
      if (fit.ErrorAmong(pod, snapshot.nodes()).empty())
        miss = NearestMiss(snapshot, fit, nominations, pod);
    }
    if (!miss) {
      texts[i] = ScaleUpText(snapshot, infos[i]);
    } else if (!is_daemon || !miss->node) {
      texts[i] = FilterStatusText(snapshot, miss->node, miss->status);
    } else {
      LikeMisses& like = daemons[LikeMisses::KeyOf(snapshot, pod, miss->status)];
      if (like.places.empty()) {
        like.first = FilterStatusText(snapshot, miss->node, miss->status);
      } else {
        like.other_nodes.push_back(snapshot.cluster().NameOf(miss->node));
      }
      like.places.push_back(i);
    }
  }
  for (const auto& [key, like] : daemons) {
    const std::string text = like.Text();
    for (const std::size_t i : like.places) texts[i] = text;
  }
  const std::vector<std::string> gangs = GangTexts(plane, pods);
  for (std::size_t i = 0; i < pods.size(); ++i) {
    if (gangs[i].empty()) continue;
    // A pod that would fit alone says nothing about new nodes, but the verdicts on the pools do.
    const std::string pools = infos[i].ignored.empty() && !infos[i].pools.empty()
                                  ? BestVerdictText(snapshot, infos[i].pools)
                                  : "";
    texts[i] = pools.empty() ? gangs[i] : gangs[i] + "; " + pools;
  }
  return texts;
}

std::vector<std::string> WhyEachIsPending(ControlPlane& plane, const PodList& pods) {
  if (pods.empty()) return {};
  const Representatives distinct(plane.snapshot(), pods);
  const std::vector<std::string> whys = WhyPending(
      plane, distinct.pods, ScaleUpInfosOf(plane, plane.present().AfterAllWaits(), distinct.pods));
  std::vector<std::string> texts;
  texts.reserve(pods.size());
  for (const std::size_t place : distinct.place_of) texts.push_back(whys[place]);
  return texts;
}

}  // namespace plimsoll
