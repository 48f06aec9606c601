#pragma once

#include <functional>
#include <vector>

#include <plimsoll/analysis/context.h>
#include <plimsoll/analysis/optimize/settled.h>
#include <plimsoll/analysis/questions.h>
#include <plimsoll/proto/node.pb.h>
#include <plimsoll/proto/optimize.pb.h>

namespace plimsoll {

// The new node groups that cost least once the cluster has settled.
struct Optimum {
  results::Optimize result;             // Not yet compared with today's groups.
  std::vector<kube::NodeGroup> groups;  // In the order of the result's.
  Cluster packed;                       // With the new groups, whose members are yet to be found.
  Settled settled;
};

// Throws InputError if the question is wrong in itself, or the cluster has no catalog.
void CheckQuestion(const Cluster& cluster, const OptimizeQuestion& question);

// `plan` runs a cluster that has new groups until it settles. The context is left without today's
// nodes. `today` is what today's groups settle at. Throws InputError.
//
// If the context's cluster is itself the result of a plan, `origin` is the cluster as it was read,
// and else null. Only `origin` shows what a workload is fit to run on. With it, the groups are
// sized for the pods that run, and not for those that the plan has left pending.
Optimum Optimize(AnalysisContext& context, const OptimizeQuestion& question, SpecialCapacity today,
                 const Cluster* origin, const std::function<Settled(Cluster)>& plan);

// If the groups settle below their first sizes, makes the settled cluster the packing.
void TightenToSettled(Optimum& optimum);

}  // namespace plimsoll
