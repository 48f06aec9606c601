#include <plimsoll/predicates/pod_fit.h>

namespace plimsoll {

PodFit::PodFit(Checklist list, std::uint64_t likeness)
    : list_(std::move(list)), likeness_(likeness) {
  for (const Check& check : list_.checks) {
    switch (check.trend) {
      case Check::Trend::kFixed:
        fixed_.push_back(&check);
        break;
      case Check::Trend::kNarrowing:
        narrowing_.push_back(&check);
        break;
      case Check::Trend::kShifting:
        shifting_.push_back(&check);
        break;
    }
  }
}

std::optional<Amounts> PodFit::OnlyRoom() const {
  if (!shifting_.empty()) return std::nullopt;
  Amounts room;
  for (const Check* check : narrowing_) {
    if (!check->room) return std::nullopt;
    room.push_back(*check->room);
  }
  return room;
}

std::vector<Failure> PodFit::Diagnose(std::size_t word, Word nodes) const {
  std::vector<Failure> failures;
  if (!rejection().empty()) return failures;
  Word passing = nodes;
  for (const Check& check : list_.checks) {
    if (!check.joins_previous) nodes = passing;
    if (nodes == 0) break;
    const Word kept = check.keep(word, nodes);
    if (kept != nodes) failures.push_back({&check, nodes & ~kept});
    passing &= kept;
  }
  return failures;
}

}  // namespace plimsoll
