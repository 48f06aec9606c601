#pragma once

#include <array>
#include <string>
#include <string_view>

#include <plimsoll/cluster/cluster.h>

namespace plimsoll::bench {

// The outline of a generated cluster: nearly full nodes in three zones, with two DaemonSets' pods
// on each, and a burst of pending pods.
struct Blueprint {
  std::string_view name;
  int groups = 0;
  int nodes = 0;
  int pending_pods = 0;
  bool constrained = false;  // A third of the ReplicaSets have anti-affinity or zone spread.
};

inline constexpr int kPodsOnNode = 30;

inline constexpr Blueprint kBurst = {"burst", 10, 1000, 10'000};
inline constexpr Blueprint kConstrained = {"constrained", 10, 1000, 2400, true};
inline constexpr Blueprint kLarge = {"large", 20, 5000, 20'000};
inline constexpr std::array kBlueprints = {kBurst, kConstrained, kLarge};

// A Kubernetes List, which is the same on every run and machine.
std::string GenerateJson(const Blueprint& blueprint);

Cluster ReadGenerated(std::string text, int threads = 0);

// That List, read once, and with its node groups found.
const Cluster& GeneratedCluster(const Blueprint& blueprint);

}  // namespace plimsoll::bench
