#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <plimsoll/predicates/pod_fit.h>

// Why a pod does not fit, worked out only for whoever asks.
namespace plimsoll {

// A resource of which a node has too little.
struct Shortfall {
  ResourceId resource;
  std::int64_t needed = 0;
  std::int64_t allocatable = 0;
  std::int64_t requested = 0;  // By the pods that are there.
};

// Why a pod does not fit one node. Empty if it does.
struct Misfit {
  std::string plugin;
  std::vector<std::string> reasons;
  std::vector<Shortfall> shortfalls;
  std::string detail;  // The taint or label at fault, where there is one.
  // Lower is nearer to fitting. It serves only to choose which miss to show.
  double distance = 0;

  bool empty() const { return reasons.empty(); }
};

Misfit DescribeMisfit(const Snapshot& snapshot, const PodFit& fit, PodId pod, NodeId node);

// The node that comes nearest to fitting; none if there are no nodes, or after a rejection.
NodeId NearestNode(const Snapshot& snapshot, const PodFit& fit, PodId pod);

// How many nodes fail for each reason.
using ReasonCounts = std::map<std::string, int, std::less<>>;

// The scheduler's "0/3 nodes are available: 1 Insufficient cpu, 2 node(s) were unschedulable."
std::string UnschedulableMessage(int node_count, const std::string& rejection,
                                 const ReasonCounts& counts);

}  // namespace plimsoll
