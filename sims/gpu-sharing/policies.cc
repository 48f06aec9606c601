#include "policies.h"

#include <bit>
#include <cmath>
#include <map>

namespace gpu_sharing {
namespace {

using plimsoll::NodeId;
using plimsoll::PodId;
using plimsoll::Score;
using plimsoll::Snapshot;

// The largest node's, by which the scores are scaled.
constexpr double kMostCpu = 128'000;
constexpr int kMostGpuMilli = kMostGpus * kWholeGpu;

// A pod and a node that it fits.
struct Match {
  double cpu;
  Need need;
  double free_cpu;
  const NodeGpus& gpus;
};

Match MatchOf(const Snapshot& snapshot, const Gpus& gpus, PodId pod, NodeId node) {
  return {static_cast<double>(plimsoll::AmountOf(snapshot.shape(pod).requests, plimsoll::kCpu)),
          gpus.NeedOf(pod), static_cast<double>(snapshot.columns().Free(node, plimsoll::kCpu)),
          gpus.On(node)};
}

Score BestFit(const Match& match) {
  const double cpu_left = (match.free_cpu - match.cpu) / kMostCpu;
  const double gpu_left =
      static_cast<double>(match.gpus.total_free - match.need.demand) / kMostGpuMilli;
  return static_cast<Score>(100 * (1 - ((0.5 * cpu_left) + (0.5 * gpu_left))));
}

Score DotProduct(const Match& match) {
  const double cpu = (match.free_cpu / kMostCpu) * (match.cpu / kMostCpu);
  const double gpu = (static_cast<double>(match.gpus.total_free) / kMostGpuMilli) *
                     (static_cast<double>(match.need.demand) / kMostGpuMilli);
  return static_cast<Score>(100 * (1 - ((cpu + gpu) / 2)));
}

// A GPU that is in use before an idle one, and a node that is in use before an idle one.
Score GpuPacking(const Match& match) {
  if (match.need.demand == 0) return 0;
  if (match.gpus.idle == match.gpus.count) return 33 - match.gpus.count;
  const int free = match.gpus.free[std::countr_zero(match.gpus.UsualChoice(match.need))];
  return free == kWholeGpu ? 50 - match.need.gpus() : 100 - (free / 100);
}

// Pods go where others need as many GPUs as they do.
Score GpuClustering(const Match& match) {
  if (match.need.demand == 0) return 0;
  const auto classes =
      std::ranges::count_if(match.gpus.pods_by_class, [](int pods) { return pods > 0; });
  int company = classes == 0 ? 25 : 0;
  if (match.gpus.pods_by_class[match.need.demand / kWholeGpu] > 0) company = classes == 1 ? 75 : 50;
  return (25 * (kMostGpuMilli - match.gpus.total_free) / kMostGpuMilli) + company;
}

// A policy whose score depends only on the pod's shape and the node. One node changes between two
// pods, so nearly every score is the one that the last pod of that shape got.
class Policy : public plimsoll::Scorer {
 public:
  using Formula = std::function<Score(const Match&, NodeId)>;

  Policy(Snapshot& snapshot, Formula formula)
      : snapshot_(snapshot), gpus_(snapshot.Attached<Gpus>()), formula_(std::move(formula)) {}

  void ScoreNodes(PodId pod, std::span<const NodeId> nodes, std::span<Score> scores) override {
    std::vector<Known>& known =
        known_[{plimsoll::AmountOf(snapshot_.shape(pod).requests, plimsoll::kCpu),
                gpus_.NeedOf(pod).demand}];
    known.resize(snapshot_.cluster().nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      Known& last = known[nodes[i].index()];
      if (const std::uint64_t version = gpus_.On(nodes[i]).version; last.version != version) {
        last = {version, formula_(MatchOf(snapshot_, gpus_, pod, nodes[i]), nodes[i])};
      }
      scores[i] = last.score;
    }
  }

 private:
  struct Known {
    std::uint64_t version = 0;
    Score score = 0;
  };

  const Snapshot& snapshot_;
  const Gpus& gpus_;
  Formula formula_;
  std::map<std::pair<std::int64_t, int>, std::vector<Known>> known_;
};

// Fragmentation gradient descent: the GPUs on which the pod lowers fragmentation most.
std::pair<Score, GpuMask> SteepestDescent(const Fragmentation& fragmentation, const Match& match,
                                          NodeId node) {
  const double before =
      fragmentation.Of(node.index(), static_cast<std::int64_t>(match.free_cpu), match.gpus);
  std::pair<Score, GpuMask> best = {-1, 0};
  const auto consider = [&](GpuMask mask) {
    NodeGpus gpus = match.gpus;
    gpus.Count(match.need, mask, +1);
    const double after =
        fragmentation.Of(node.index(), static_cast<std::int64_t>(match.free_cpu - match.cpu), gpus);
    const auto score = static_cast<Score>(100 / (1 + std::exp(-(before - after) / 1000)));
    if (score > best.first) best = {score, mask};
  };
  if (!match.need.is_part()) consider(match.gpus.UsualChoice(match.need));
  for (int gpu = 0; match.need.is_part() && gpu < match.gpus.count; ++gpu) {
    if (match.gpus.free[gpu] >= match.need.demand) consider(1U << gpu);
  }
  return best;
}

class RandomPolicy final : public plimsoll::Scorer {
 public:
  RandomPolicy(Gpus& gpus, plimsoll::Random& random) : random_(random) {
    gpus.SetChoice([&gpus, &random](PodId pod, NodeId node) {
      std::vector<GpuMask> open;
      for (int gpu = 0; gpu < gpus.On(node).count; ++gpu) {
        if (gpus.On(node).free[gpu] >= gpus.NeedOf(pod).demand) open.push_back(1U << gpu);
      }
      return open[random.Below(open.size())];
    });
  }

  void ScoreNodes(PodId /*pod*/, std::span<const NodeId> nodes, std::span<Score> scores) override {
    scores[random_.Below(nodes.size())] = plimsoll::kMaxScore;
  }

 private:
  plimsoll::Random& random_;
};

}  // namespace

std::unique_ptr<plimsoll::Scorer> MakePolicy(std::string_view name, Snapshot& snapshot,
                                             const Fragmentation& fragmentation,
                                             plimsoll::Random& random) {
  Gpus& gpus = snapshot.Attached<Gpus>();
  if (name == "Random") return std::make_unique<RandomPolicy>(gpus, random);
  if (name == "FGD") {
    gpus.SetChoice([&](PodId pod, NodeId node) {
      return SteepestDescent(fragmentation, MatchOf(snapshot, gpus, pod, node), node).second;
    });
    return std::make_unique<Policy>(snapshot, [&](const Match& match, NodeId node) {
      return SteepestDescent(fragmentation, match, node).first;
    });
  }
  const std::map<std::string_view, Score (*)(const Match&)> formulas = {
      {"BestFit", BestFit},
      {"DotProd", DotProduct},
      {"GpuPacking", GpuPacking},
      {"GpuClustering", GpuClustering}};
  return std::make_unique<Policy>(
      snapshot, [formula = formulas.at(name)](const Match& match, NodeId /*node*/) {
        return formula(match);
      });
}

}  // namespace gpu_sharing
