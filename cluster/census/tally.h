#pragma once

#include <algorithm>
#include <vector>

#include <plimsoll/cluster/census/domains.h>

namespace plimsoll {

// How many pods of some description are in each domain. A Census keeps it up to date.
class Tally {
 public:
  Tally(const Domains& domains, bool skips_terminating)
      : domains_(domains), topology_(domains.topology()), skips_terminating_(skips_terminating) {}

  int domain_count() const { return domains_.size(); }
  const Topology& topology() const { return topology_; }
  int total() const { return total_; }

  // The count in the node's domain; 0 if it is in none.
  int At(NodeId node) const {
    const std::uint32_t domain = topology_.Of(node).index();
    const auto last = static_cast<std::uint32_t>(roots_.size() - 1);
    const int branch = roots_[std::min(domain / (kFan * kFan), last)];
    return cells_[cells_[branch + (domain / kFan % kFan)] + (domain % kFan)];
  }

  // The count in the emptiest domain that has a node that counts; 0 if there is none.
  int Lowest() const {
    const int occupied = -domains_with_[0];
    if (occupied == 0 || occupied < domains_.size()) return 0;
    while (domains_with_[lowest_] == 0) ++lowest_;
    return lowest_;
  }

  // `sign` is +1 for a pod that comes and -1 for one that goes.
  void Count(NodeId node, bool terminating, int sign) {
    if ((terminating && skips_terminating_) || !domains_.Counts(node)) return;
    int& count = CountIn(topology_.Of(node).index());
    --domains_with_[count];
    count += sign;
    total_ += sign;
    if (count == std::ssize(domains_with_)) domains_with_.push_back(0);
    ++domains_with_[count];
    lowest_ = std::min(lowest_, std::max(count, 1));
  }

 private:
  // The counts are the leaves of a trie, because a Deployment's pods are on a few of thousands of
  // hosts and there are thousands of Deployments: one array each would be mostly zeros. Branches
  // and leaves are blocks of `cells_`. The first block stays zero and stands for all that are
  // missing, so that At has no branch, as a hash map's look-up would.
  static constexpr std::uint32_t kFan = 16;

  int NewBlock() {
    cells_.resize(cells_.size() + kFan);
    return static_cast<int>(cells_.size() - kFan);
  }

  int& CountIn(std::size_t domain) {
    const std::size_t root = domain / kFan / kFan;
    if (root + 1 >= roots_.size()) roots_.resize(root + 2);
    if (roots_[root] == 0) roots_[root] = NewBlock();
    const std::size_t slot = roots_[root] + (domain / kFan % kFan);
    if (cells_[slot] == 0) cells_[slot] = NewBlock();
    return cells_[cells_[slot] + (domain % kFan)];
  }

  const Domains& domains_;
  const Topology& topology_;
  bool skips_terminating_;
  std::vector<int> roots_ = {0};  // The last stays 0.
  std::vector<int> cells_ = std::vector<int>(kFan);
  int total_ = 0;
  std::vector<int> domains_with_ = {0};  // How many have each count; at 0, minus the sum of those.
  mutable int lowest_ = 1;               // No count but 0 is lower.
};

}  // namespace plimsoll
