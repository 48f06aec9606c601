#pragma once

#include <cstddef>

#include <plimsoll/base/id_set.h>

namespace plimsoll {

// One step of a scan that goes once round a set of nodes, a word at a time.
struct ScanStep {
  std::size_t word;
  Word mask;  // The nodes of that word that this step covers.
};

// A scan of `words` words from the node of index `start` has steps 0 to `words`, inclusive. The
// last comes back to the first word, for the nodes before `start`. `words` must not be 0.
constexpr ScanStep StepOfScan(std::size_t start, std::size_t words, std::size_t step) {
  const std::size_t word = ((start / kWordBits) + step) % words;
  const Word from_start = ~Word{0} << (start % kWordBits);
  if (step == 0) return {word, from_start};
  return {word, step == words ? ~from_start : ~Word{0}};
}

}  // namespace plimsoll
