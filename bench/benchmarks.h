#pragma once

#include <benchmark/benchmark.h>

#include "generator.h"

// Each runs on every blueprint. Whatever it builds for itself, caches included, is timed. An item
// is a pod.
namespace plimsoll::bench {

// Text in memory to a Cluster, on all cores.
void ReadJson(benchmark::State& state, const Blueprint& blueprint);
void ReadYaml(benchmark::State& state, const Blueprint& blueprint);

// A Cluster to a Snapshot.
void BuildSnapshot(benchmark::State& state, const Blueprint& blueprint);
// Every pending pod against every node.
void FilterNodes(benchmark::State& state, const Blueprint& blueprint);
// One pass over the pending pods, with as many empty nodes added as there are full ones.
void Schedule(benchmark::State& state, const Blueprint& blueprint);
// All the pending pods onto new nodes of one group.
void EstimateNodes(benchmark::State& state, const Blueprint& blueprint);
// The autoscaler's loops until none adds a node, as `explain scale-up --until-stable` runs them.
void ScaleUp(benchmark::State& state, const Blueprint& blueprint);

}  // namespace plimsoll::bench
