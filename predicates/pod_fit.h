#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <plimsoll/predicates/filter.h>

namespace plimsoll {

// Some nodes of one word, and a check that they fail.
struct Failure {
  const Check* check;
  Word nodes;
};

// Where one pod may run. It follows the snapshot as pods and nodes come and go.
class PodFit {
 public:
  PodFit(Checklist list, std::uint64_t likeness);
  PodFit(const PodFit&) = delete;
  PodFit& operator=(const PodFit&) = delete;

  // Fits of one checker that have the same differ at most in their shifting checks. Never 0.
  std::uint64_t likeness() const { return likeness_; }
  // If not empty, why it fits nowhere whatever the node.
  const std::string& rejection() const { return list_.rejection; }

  bool Fits(NodeId node) const { return Keep(WordOf(node), BitOf(node)) != 0; }

  // Those of `nodes`, which are word number `word` of a set, that it fits.
  Word Keep(std::size_t word, Word nodes) const {
    return KeepShifting(word, KeepNarrowing(word, KeepFixed(word, nodes)));
  }
  // The same, by the checks of one Check::Trend.
  Word KeepFixed(std::size_t word, Word nodes) const {
    return rejection().empty() ? Pass(fixed_, word, nodes) : 0;
  }
  Word KeepNarrowing(std::size_t word, Word nodes) const { return Pass(narrowing_, word, nodes); }
  Word KeepShifting(std::size_t word, Word nodes) const { return Pass(shifting_, word, nodes); }

  // What it needs free, if that is all that the pods on a node decide; else absent.
  std::optional<Amounts> OnlyRoom() const;

  // The scheduler's reasons for those of `nodes` that it does not fit; none after a rejection.
  std::vector<Failure> Diagnose(std::size_t word, Word nodes) const;

 private:
  static Word Pass(const std::vector<const Check*>& checks, std::size_t word, Word nodes) {
    for (const Check* check : checks) {
      if (nodes == 0) break;
      nodes = check->keep(word, nodes);
    }
    return nodes;
  }

  Checklist list_;
  std::uint64_t likeness_;
  std::vector<const Check*> fixed_;
  std::vector<const Check*> narrowing_;
  std::vector<const Check*> shifting_;
};

}  // namespace plimsoll
