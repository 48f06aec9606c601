#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/processors/admission/admission.h>
#include <plimsoll/proto/results.pb.h>

namespace plimsoll {

// What happened on the way, which the cluster at the end does not show.
struct Ledger {
  static constexpr std::string_view kPreempted = "Preempted";
  static constexpr std::string_view kDrained = "Drained";
  static constexpr std::string_view kNodeFailed = "NodeFailed";
  static constexpr std::string_view kNodeReclaimed = "NodeReclaimed";
  static constexpr std::string_view kScaleDown = "ScaleDown";
  static constexpr std::string_view kDescheduled = "Descheduled";

  struct Eviction {
    PodId pod;
    NodeId node;
    std::string_view cause;
    bool lost = false;   // No controller brings it back.
    std::string plugin;  // The descheduler's, with its reason.
    std::string reason;
  };
  struct Rejection {
    Refusal refusal;
    int pod_count = 0;  // 0 if the object itself was refused.
  };
  struct Blockage {
    NodeId node;
    PodId pod;
    std::string reason;
  };

  PodList placed;
  std::vector<Eviction> evictions;
  std::vector<Blockage> blockages;
  std::vector<NodeId> removed_nodes;
  // These two are by object's name, and lose an entry when the matter mends.
  std::map<std::string, Rejection> rejections;
  std::map<std::string, std::string> stalls;
  std::vector<std::string> cycle;  // What goes round, if the cluster does not settle.
  int peak_node_count = 0;
  int round_count = 0;
};

inline results::Plan::Rejected RowOf(const std::string& object,
                                     const Ledger::Rejection& rejection) {
  results::Plan::Rejected row;
  row.set_object(object);
  row.set_plugin(rejection.refusal.plugin);
  row.set_reason(rejection.refusal.reason);
  row.set_pod_count(rejection.pod_count);
  return row;
}

}  // namespace plimsoll
