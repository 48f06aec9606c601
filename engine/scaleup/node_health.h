#pragma once

#include <cstdint>
#include <optional>

#include <plimsoll/cluster/dictionary.h>
#include <plimsoll/config/options.h>

namespace plimsoll {

enum class NodeHealth : std::uint8_t {
  kUsable,
  kCordoned,  // Ready, but it takes no pods.
  kStarting,  // Not ready, and young enough for that to be normal.
  kUnready,
};

// The autoscaler's view of a node's conditions and taints. Each loop asks about every node, and
// nodes share their parts, so it remembers its verdict on each part.
class NodeInspector {
 public:
  NodeInspector(Dictionary& dictionary, const AutoscalerOptions& options)
      : dictionary_(dictionary), options_(options) {}

  NodeHealth HealthOf(const Node& node, Time now);

  // When the conditions that make up its readiness last changed.
  Time SteadySince(const Node& node) { return Inspect(node.conditions).since; }

  // Without those that a node has only for a while, and that a new one will not be left with.
  TaintsId LastingTaints(TaintsId taints) { return Inspect(taints).lasting; }

 private:
  struct ConditionsVerdict {
    bool ready = false;
    Time since = kNoTime;
  };
  struct TaintsVerdict {
    bool unready = false;
    bool starting = false;
    TaintsId lasting;
  };

  const ConditionsVerdict& Inspect(ConditionsId id);
  const TaintsVerdict& Inspect(TaintsId id);
  bool AwaitsGpus(const Node& node);

  Dictionary& dictionary_;
  const AutoscalerOptions& options_;
  IdVector<ConditionsId, std::optional<ConditionsVerdict>> conditions_;
  IdVector<TaintsId, std::optional<TaintsVerdict>> taints_;
  IdVector<LabelSetId, std::optional<bool>> has_gpu_label_;
};

}  // namespace plimsoll
