#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <plimsoll/engine/scaleup/cluster_state.h>
#include <plimsoll/engine/scaleup/node_template.h>

namespace plimsoll {

// Makes each group's template: from a member if it can, else from the last member that it saw,
// else from what the cloud declares.
class TemplateProvider {
 public:
  TemplateProvider(Snapshot& snapshot, NodeInspector& inspector, const AutoscalerOptions& options);

  // The real autoscaler takes any member. Where members are of several kinds (by zone, say),
  // `variant` says which kind, counting round.
  Templates Make(const ClusterState& state, Time now, std::size_t variant = 0);

  // How many variants it takes to have tried each kind of member of each group.
  std::size_t CountVariants(const ClusterState& state, Time now);

  // Sets NodeGroup::last_member, which is where it starts from.
  void StoreMemory();
  void JournalMemory() { snapshot_.RestoreOnRevert(remembered_); }

 private:
  struct Daemon {
    CohortId cohort;
    bool is_critical = false;
  };

  // The first of each kind among the members that are fit to be a template, up to `most`.
  std::vector<NodeId> Exemplars(const GroupState& group, Time now, std::size_t most);
  NodeTemplate FromMember(NodeId member);
  NodeTemplate FromBelief(NodeGroupId group);
  Node Sanitised(Node node);
  Pod DaemonPod(CohortId cohort);
  void AddMissingDaemons(NodeTemplate& node_template, bool only_critical);

  Snapshot& snapshot_;
  NodeInspector& inspector_;
  const AutoscalerOptions& options_;
  Templates remembered_;
  std::vector<Daemon> daemons_;
  std::optional<std::uint64_t> daemons_version_;
};

}  // namespace plimsoll
