#include <plimsoll/processors/podlist/scattered_search.h>

namespace plimsoll {

ScatteredSearch::ScatteredSearch(const NodeSet& among, std::uint64_t seed)
    : among_(among), random_(seed) {
  for (std::size_t word = 0; word < among.word_count(); ++word) {
    if (among.word(word) != 0) stops_.push_back({word});
  }
  random_.Shuffle(stops_);
}

IdSet<Id<ScatteredSearch::Stop>>& ScatteredSearch::FullStopsOf(const PodFit& fit) {
  constexpr std::size_t kMostFits = 16'384;
  if (full_stops_.size() == kMostFits) full_stops_.clear();
  return full_stops_[fit.serial()];
}

NodeId ScatteredSearch::Next(const PodFit& fit) {
  if (stops_.empty()) return {};
  IdSet<Id<Stop>>& full = FullStopsOf(fit);
  std::size_t place = random_.Below(stops_.size());
  for (std::size_t left = stops_.size(); left > 0; --left) {
    if (++place == stops_.size()) place = 0;
    if (full.Contains(Id<Stop>(place))) continue;
    auto& [word, unvisited] = stops_[place];
    const Word open = fit.KeepFixed(word, fit.KeepNarrowing(word, among_.word(word)));
    if (open == 0) full.Insert(Id<Stop>(place));
    const Word fitting = fit.KeepShifting(word, open);
    if (fitting == 0) continue;
    const auto found =
        FirstOf<NodeId>(word, (fitting & unvisited) != 0 ? fitting & unvisited : fitting);
    unvisited = ~(BitOf(found) | (BitOf(found) - 1));
    return found;
  }
  return {};
}

}  // namespace plimsoll
