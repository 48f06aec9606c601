#pragma once

#include <pybind11/pybind11.h>

#include <plimsoll/cluster/cluster.h>
#include <plimsoll/cluster/scenario.h>

// Clusters and scenarios as plain values, for another process with the same release.
namespace plimsoll::python {

pybind11::tuple StateOfCluster(const Cluster& cluster);
Cluster ClusterOfState(const pybind11::tuple& state);

pybind11::tuple StateOfScenario(const Scenario& scenario);
Scenario ScenarioOfState(const pybind11::tuple& state);

}  // namespace plimsoll::python
