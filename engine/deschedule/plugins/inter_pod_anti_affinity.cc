#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>

#include <fmt/core.h>

#include <plimsoll/engine/deschedule/arguments.h>
#include <plimsoll/engine/deschedule/conflict_graph.h>
#include <plimsoll/engine/deschedule/cycle.h>
#include <plimsoll/engine/deschedule/plugins/plugins.h>

namespace plimsoll::deschedule {
namespace {

// Zone-wide anti-affinity among n pods makes n * n conflicts.
constexpr std::size_t kMostConflicts = 1'000'000;

// One run of the plugin. A pod out of scope is neither evicted nor anybody's conflict.
class ConflictSweep {
 public:
  ConflictSweep(Cycle& cycle, const Scope& scope) : cycle_(cycle) {
    for (const PodId pod : cycle.LivePods(scope)) {
      pool_.Insert(pod);
      if (!cycle.facts().Of(pod).anti_affinity.empty()) carriers_.push_back(pod);
    }
  }

  // Only the pod that carries a term is evicted, however high its priority.
  void Evict() {
    PodList suspects = carriers_;
    std::erase_if(suspects, [&](PodId pod) { return !FindConflict(pod); });
    cycle_.facts().SortForEviction(suspects);
    std::ranges::stable_sort(suspects, {}, [&](PodId pod) { return cycle_.NodeOf(pod); });
    for (const PodId pod : suspects) {
      const std::optional<Conflict> conflict = FindConflict(pod);
      if (conflict && cycle_.IsEvictable(pod) && cycle_.Evict(pod, ReasonFor(*conflict))) {
        evicted_.Insert(pod);
      }
    }
  }

  void ReportFewest() {
    if (evicted_.empty()) return;
    DescheduleReport::Conflicts report{.eviction_count = evicted_.Count()};
    if (BuildGraph()) {
      const Cover cover = FewestEvictions(graph_);
      for (const std::size_t vertex : cover.vertices) report.fewest.push_back(pods_[vertex]);
      report.exact = cover.exact;
    } else {
      report.fewest = evicted_.ToVector();
      cycle_.facts().SortForEviction(report.fewest);
      report.exact = false;
    }
    cycle_.Report(std::move(report));
  }

 private:
  struct Conflict {
    PodId other;
    Symbol topology_key;
  };

  // Calls `visit` for each pod of the pool that one of this pod's terms hits, until it says true.
  bool AnyConflict(PodId pod, auto visit) {
    return std::ranges::any_of(cycle_.facts().Of(pod).anti_affinity, [&](const Term& term) {
      return cycle_.fit().neighbours().Any(
          pod, term.pods, term.topology_key, cycle_.NodeOf(pod), [&](PodId other) {
            return pool_.Contains(other) && visit(Conflict{other, term.topology_key});
          });
    });
  }

  std::optional<Conflict> FindConflict(PodId pod) {
    std::optional<Conflict> found;
    AnyConflict(pod, [&](const Conflict& conflict) {
      if (!evicted_.Contains(conflict.other)) found = conflict;
      return found.has_value();
    });
    return found;
  }

  std::string ReasonFor(const Conflict& conflict) const {
    return fmt::format("must not share a {} with {}", cycle_.dictionary()[conflict.topology_key],
                       cycle_.snapshot().cluster().NameOf(conflict.other));
  }

  // A conflict with such a pod needs no eviction of this plugin's.
  bool IsLeavingAnyway(PodId pod) const {
    return cycle_.snapshot().pod(pod).IsTerminating() ||
           (cycle_.IsEvicted(pod) && !evicted_.Contains(pod));
  }

  std::size_t VertexOf(PodId pod) {
    const auto [entry, added] = vertices_.try_emplace(pod, pods_.size());
    if (added) {
      const bool evicted = evicted_.Contains(pod);
      const bool evictable = evicted || (cycle_.IsEvictable(pod) && !cycle_.IsHeldByBudget(pod));
      graph_.vertices.push_back({cycle_.snapshot().shape(pod).priority, evictable, evicted});
      pods_.push_back(pod);
    }
    return entry->second;
  }

  // Of the conflicts that the evictions resolve. Fails if there are too many.
  bool BuildGraph() {
    return std::ranges::none_of(carriers_, [&](PodId pod) {
      return !IsLeavingAnyway(pod) && AnyConflict(pod, [&](const Conflict& conflict) {
        if ((evicted_.Contains(pod) || evicted_.Contains(conflict.other)) &&
            !IsLeavingAnyway(conflict.other)) {
          const std::size_t first = VertexOf(pod);
          graph_.edges.emplace_back(first, VertexOf(conflict.other));
        }
        return graph_.edges.size() > kMostConflicts;
      });
    });
  }

  Cycle& cycle_;
  IdSet<PodId> pool_;
  PodList carriers_;
  IdSet<PodId> evicted_;

  ConflictGraph graph_;
  PodList pods_;  // By vertex.
  absl::flat_hash_map<PodId, std::size_t> vertices_;
};

// Evicts pods that run beside one that their required anti-affinity forbids.
class RemovePodsViolatingInterPodAntiAffinity final : public DeschedulePlugin {
 public:
  RemovePodsViolatingInterPodAntiAffinity(const kube::InterPodAntiAffinityArgs& args,
                                          Dictionary& dictionary)
      : scope_(args, dictionary) {}

  void Run(Cycle& cycle) override {
    ConflictSweep sweep(cycle, scope_);
    sweep.Evict();
    if (cycle.wants_conflicts()) sweep.ReportFewest();
  }

 private:
  Scope scope_;
};

}  // namespace

std::unique_ptr<DeschedulePlugin> MakeInterPodAntiAffinity(const PluginConfig& config,
                                                           Snapshot& snapshot) {
  return std::make_unique<RemovePodsViolatingInterPodAntiAffinity>(config.anti_affinity(),
                                                                   snapshot.dictionary());
}

}  // namespace plimsoll::deschedule
