#pragma once

#include <string>
#include <vector>

#include <plimsoll/base/progress.h>
#include <plimsoll/cluster/cluster.h>
#include <plimsoll/config/change.h>
#include <plimsoll/config/flags.h>
#include <plimsoll/config/planning.h>
#include <plimsoll/engine/plugins.h>
#include <plimsoll/formats/reader.h>
#include <plimsoll/proto/admit.pb.h>
#include <plimsoll/proto/capacity.pb.h>
#include <plimsoll/proto/deschedule.pb.h>
#include <plimsoll/proto/explain_nodes.pb.h>
#include <plimsoll/proto/optimize.pb.h>
#include <plimsoll/proto/resilience.pb.h>
#include <plimsoll/proto/results.pb.h>
#include <plimsoll/proto/verify.pb.h>

// One function a command. Each takes its own Cluster: pass a copy to keep the original, or move it
// in. They keep no state, so any number may run at once, and they throw InputError for bad input.
namespace plimsoll {

// Where a cluster comes from, in the order of reading. Of two objects with one name, the later
// counts.
struct Sources {
  bool live = false;               // Through the user's kubectl.
  std::string context;             // kubectl's; empty for the current one.
  std::vector<std::string> paths;  // Files, folders and "-".
  std::vector<std::string> texts;  // JSON or YAML.
  Progress progress;
  std::stop_token stop;  // Once it is asked to, the reading soon throws Stopped.
};

// With `start`, it adds to that cluster.
Cluster LoadCluster(const Sources& sources, const ReadOptions& options = {}, Cluster start = {});

// What every command takes.
struct Request {
  std::vector<Setting> settings;  // Flags from the table in config/flags.cc.
  std::vector<Change> changes;    // Applied in order, before the command answers.
  ReadOptions reading;            // For changes' manifests and names.
  Plugins plugins;
  std::stop_token stop;  // Once it is asked to, the command soon throws Stopped.
};

template <typename Result>
struct Answer {
  Result result;
  Cluster cluster;  // As the command left it.
};

// What is here?
Answer<results::Show> Show(Cluster cluster, const Request& request = {});

// Where does the cluster end up?
Answer<results::Plan> Plan(Cluster cluster, const Request& request = {});

// What does admission make of each applied object, alone? A workload's pods are judged in order.
Answer<results::Admit> Admit(Cluster cluster, const Request& request);

// What does one cycle of the descheduler evict, and where do those pods land?
Answer<results::Deschedule> Deschedule(Cluster cluster, const Request& request = {});

// How many more replicas fit, and what runs out first?
Answer<results::Capacity> Capacity(Cluster cluster, const Request& request,
                                   const CapacityQuestion& question);

// Which single failure strands pods?
Answer<results::Resilience> Resilience(Cluster cluster, const Request& request = {},
                                       const ResilienceQuestion& question = {});

// What are the cheapest node groups for these workloads? The request's settings name a catalog.
Answer<results::Optimize> Optimize(Cluster cluster, const Request& request,
                                   const OptimizeQuestion& question = {});

// Does Plimsoll agree with what this cluster really did?
Answer<results::Verify> Verify(Cluster cluster, const Request& request = {});

struct PodsQuestion {
  std::vector<std::string> pods;  // "[namespace/]name"; all pending pods if empty.
  bool per_node = false;
};

// Why is a pod pending, and what would help? Each is judged alone.
Answer<results::ExplainPods> ExplainPods(Cluster cluster, const Request& request = {},
                                         const PodsQuestion& question = {});

struct NodesQuestion {
  std::vector<std::string> nodes;  // Each a name or a label selector; all nodes if empty.
};

// Why does a node not go away, and what does that cost? Each is judged alone.
Answer<results::ExplainNodes> ExplainNodes(Cluster cluster, const Request& request = {},
                                           const NodesQuestion& question = {});

struct ScaleUpQuestion {
  bool until_stable = false;
  // If false, stages and options only count their pods, which is all that a table shows.
  bool names_pods = true;
};

// What does the autoscaler's next loop do, and why?
Answer<results::ExplainScaleUp> ExplainScaleUp(Cluster cluster, const Request& request = {},
                                               const ScaleUpQuestion& question = {});

}  // namespace plimsoll
