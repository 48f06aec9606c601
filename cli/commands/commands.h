#pragma once

#include <vector>

#include <plimsoll/cli/invocation.h>

namespace plimsoll {

Command ShowCommand();
Command PlanCommand();
Command AdmitCommand();
Command DescheduleCommand();
Command CapacityCommand();
Command ResilienceCommand();
Command OptimizeCommand();
Command SimulateCommand();
Command SweepCommand();
Command VerifyCommand();
Command CaptureCommand();
Command ExplainPodsCommand();
Command ExplainNodesCommand();
Command ExplainScaleUpCommand();

// In the order of --help. Each call gives commands that have taken no argument yet.
inline std::vector<Command> Commands() {
  return {
      ShowCommand(),        PlanCommand(),         AdmitCommand(),          DescheduleCommand(),
      ExplainPodsCommand(), ExplainNodesCommand(), ExplainScaleUpCommand(), CapacityCommand(),
      ResilienceCommand(),  OptimizeCommand(),     SimulateCommand(),       SweepCommand(),
      VerifyCommand(),      CaptureCommand(),
  };
}

}  // namespace plimsoll
