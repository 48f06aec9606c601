#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include <plimsoll/cluster/census/domains.h>

namespace plimsoll {

// How many pods of some description are in each domain. A Census keeps it up to date.
class Tally {
 public:
  Tally(const Domains& domains, bool skips_terminating)
      : domains_(domains), skips_terminating_(skips_terminating) {}

  const Domains& domains() const { return domains_; }
  int total() const { return total_; }

  // The count in the node's domain; 0 if it is in none.
  int At(NodeId node) const {
    const std::size_t domain = domains_.Of(node).index();
    const std::size_t page = domain / kPageSize;
    return page < pages_.size() && pages_[page] ? (*pages_[page])[domain % kPageSize] : 0;
  }

  // The count in the emptiest domain that has a node that counts; 0 if there is none.
  int Lowest() const {
    if (occupied_ == 0 || occupied_ < domains_.size()) return 0;
    while (domains_with_[lowest_] == 0) ++lowest_;
    return lowest_;
  }

  // `sign` is +1 for a pod that comes and -1 for one that goes.
  void Count(NodeId node, bool terminating, int sign) {
    if ((terminating && skips_terminating_) || !domains_.Counts(node)) return;
    int& count = CountIn(domains_.Of(node));
    if (count == 0) {
      ++occupied_;
    } else {
      --domains_with_[count];
    }
    count += sign;
    total_ += sign;
    if (count == 0) {
      --occupied_;
      return;
    }
    if (count == std::ssize(domains_with_)) domains_with_.push_back(0);
    ++domains_with_[count];
    lowest_ = std::min(lowest_, count);
  }

 private:
  // Pages, because a Deployment's pods are on a few of thousands of hosts and there are thousands
  // of Deployments: one array each would be mostly zeros, and a hash map slower to read.
  static constexpr std::size_t kPageSize = 32;
  using Page = std::array<int, kPageSize>;

  int& CountIn(DomainId domain) {
    const std::size_t page = domain.index() / kPageSize;
    if (page >= pages_.size()) pages_.resize(page + 1);
    if (!pages_[page]) pages_[page] = std::make_unique<Page>();
    return (*pages_[page])[domain.index() % kPageSize];
  }

  const Domains& domains_;
  bool skips_terminating_;
  std::vector<std::unique_ptr<Page>> pages_;
  int total_ = 0;
  int occupied_ = 0;                     // Domains whose count is above 0.
  std::vector<int> domains_with_ = {0};  // How many of those have each count.
  mutable int lowest_ = 1;               // None of those has a lower count.
};

}  // namespace plimsoll
