#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/base/notes.h>
#include <plimsoll/base/time.h>
#include <plimsoll/config/setting.h>
#include <plimsoll/engine/simulation/changes/loaded_change.h>
#include <plimsoll/engine/simulation/trace.h>

namespace plimsoll {

// A value that holds from its time until the next one's.
struct LoadStep {
  Duration at;
  double value = 0;
};
using LoadSeries = std::vector<LoadStep>;  // Sorted by time, starting at 0.

// What happens to a cluster over time, with the scenario's files already read. docs/simulate.md
// describes each field. Times count from the start of the run. Copies share the loads and the
// trace.
struct Scenario {
  struct Load {
    std::string workload;
    std::shared_ptr<const LoadSeries> series;
    std::optional<double> cpu_millis_per_unit;
    // If set, the series is the workload's own CPU history, in millicores, without its first
    // `skip`. It is null until ReplayUsage has taken it from the cluster.
    bool replays_usage = false;
    Duration skip{};
  };
  struct RunTime {
    std::string workload;
    Duration length;
  };
  struct Interruptions {
    std::string node_group;
    double per_node_month = 0;
  };
  struct Event {
    Duration at{};
    std::optional<Duration> length;  // How long a drain, failure or stock-out lasts; else for ever.
    LoadedChange change;
  };

  std::string name;
  std::string file;  // For messages.
  // For a scenario of the benchmark, its name there. The seed of a run decides its loads, trace and
  // events, so they are empty until then.
  std::string built_in;
  // The serialised object, and the folder from which its paths start, to read it with other files.
  std::string source;
  std::string folder;
  std::vector<std::string> files;
  // The scenario's own file, and every path that it names. No output may overwrite these.
  std::vector<std::string> input_paths;
  std::vector<Setting> settings;

  Duration duration{};
  Duration node_startup = std::chrono::seconds(90);
  bool is_node_startup_assumed = true;
  Duration pod_startup{};
  std::optional<Duration> pod_shutdown;
  std::optional<Duration> stock_out_notice;
  std::optional<Duration> sample_every;

  std::vector<Load> loads;
  std::vector<RunTime> run_times;
  double load_factor = 1;  // Every load is multiplied by it.
  std::optional<Trace> trace;
  std::vector<Interruptions> interruptions;
  std::vector<Event> events;
  Notes notes;

  // A file cannot set this. If it is false, every loop of the Cluster Autoscaler and every sync of
  // an HPA runs, even where nothing has changed. That takes longer and gives the same events.
  bool skips_idle_loops = true;
  // A file cannot set this either. If it is false, no HPA runs, and the caller sets the replicas.
  bool runs_hpas = true;
};

// Sets one of the scenario's times by its name in a file: "nodeStartup". Returns false if it has
// none of that name. Throws InputError.
bool SetScenarioTime(Scenario& scenario, std::string_view field, std::string_view value);
std::vector<std::string> ScenarioTimeNames();

// Reads a duration that is not negative, nor longer than a simulation may be. Throws InputError.
Duration ParseSpan(std::string_view text);

}  // namespace plimsoll
