#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

// Alibaba's openb trace. All of this throws plimsoll::InputError.
namespace gpu_sharing {

inline constexpr int kWholeGpu = 1000;
inline constexpr int kMostGpus = 8;

struct Machine {
  int cpu_milli = 0;
  int memory_mib = 0;
  int gpus = 0;
  std::string model;
};

struct Task {
  int cpu_milli = 0;
  int memory_mib = 0;
  int gpus = 0;
  int gpu_milli = 0;   // Of each.
  std::string models;  // Those that it accepts, joined by '|'; empty for any.

  int demand() const { return gpus * gpu_milli; }
  std::vector<std::string> AcceptedModels() const;
};

// One run's random choices.
struct Draw {
  std::vector<std::size_t> arrivals;    // Rows of the pod list.
  std::vector<std::size_t> node_ranks;  // Of each machine. The lowest wins a tie.
};

std::vector<Machine> ReadMachines(const std::filesystem::path& folder);
std::vector<Task> ReadTasks(const std::filesystem::path& folder, const std::string& pod_list);
// The authors' own, by seed; none if the folder lacks draws.jsonl.gz.
std::map<std::uint64_t, Draw> ReadDraws(const std::filesystem::path& folder,
                                        const std::string& pod_list);

std::int64_t CapacityOf(const std::vector<Machine>& machines);
// Shuffles the tasks, and adds or removes some until they ask for 130% of the capacity.
Draw MakeDraw(const std::vector<Machine>& machines, const std::vector<Task>& tasks,
              std::uint64_t seed);

}  // namespace gpu_sharing
