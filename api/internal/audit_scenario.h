#pragma once

#include <plimsoll/cluster/scenario.h>
#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/config/options.h>

namespace plimsoll {

// Throws InputError where the scenario names a workload that there will never be, and notes what in
// it or in the cluster a simulation has to assume or leaves out.
void AuditScenario(Snapshot& snapshot, const Scenario& scenario, const Options& options,
                   std::string_view default_namespace);

}  // namespace plimsoll
