#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/config/options.h>
#include <plimsoll/engine/controllers/ledger.h>

namespace plimsoll {

// Tells when a plan's rounds go in circles, and what it is that goes round.
class CycleWatch {
 public:
  // A tie in the scheduler can bring a state back by chance, so it takes several returns.
  static constexpr int kReturnsThatMakeACycle = 8;
  static constexpr std::size_t kMostRounds = 200;

  // Before the first round. The arguments outlive it.
  CycleWatch(const Snapshot& snapshot, const Ledger& ledger, const AutoscalerOptions& options);

  // After a round that changed something. Returns sentences on what goes round, or none to go on.
  std::vector<std::string> EndRound();

 private:
  struct Mark {
    std::size_t state = 0;  // A digest of which pods are on which nodes, names aside.
    std::size_t evictions = 0;
    std::size_t removed_nodes = 0;
  };

  Mark MarkNow() const;
  std::vector<std::string> Describe(const Mark& since) const;

  const Snapshot& snapshot_;
  const Ledger& ledger_;
  const AutoscalerOptions& options_;
  std::vector<Mark> marks_;
};

}  // namespace plimsoll
