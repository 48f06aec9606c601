#include <cstdint>
#include <string>

#include <plimsoll/formats/save.h>

#include "benchmarks.h"

namespace plimsoll::bench {
namespace {

void TimeReading(benchmark::State& state, const std::string& text) {
  while (state.KeepRunning()) {
    state.PauseTiming();
    std::string copy = text;
    state.ResumeTiming();
    state.counters["pods"] = static_cast<double>(ReadGenerated(std::move(copy)).pods.size());
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
}

}  // namespace

void ReadJson(benchmark::State& state, const Blueprint& blueprint) {
  TimeReading(state, GenerateJson(blueprint));
}

void ReadYaml(benchmark::State& state, const Blueprint& blueprint) {
  std::string yaml;
  WriteCluster(GeneratedCluster(blueprint), TextFormat::kYaml,
               [&](std::string_view part) { yaml += part; });
  TimeReading(state, yaml);
}

}  // namespace plimsoll::bench
