#include <algorithm>
#include <map>
#include <optional>

#include <plimsoll/engine/scheduler/preemption.h>
#include <plimsoll/engine/scheduler/unschedulable_pods.h>

// Follows the purpose of the queueing hints in
// kubernetes/pkg/scheduler/backend/queue/scheduling_queue.go.
namespace plimsoll {

UnschedulablePods::UnschedulablePods(Snapshot& snapshot)
    : snapshot_(snapshot), attempts_(std::make_shared<IdVector<CohortId, Attempt>>()) {}

void UnschedulablePods::Set(CohortId cohort, Attempt attempt) {
  const Attempt old = std::exchange(attempts_->Reach(cohort), attempt);
  if (snapshot_.IsInTrial())
    snapshot_.OnRevert([attempts = attempts_, cohort, old] { (*attempts)[cohort] = old; });
}

void UnschedulablePods::Add(PodId pod, const PodFit& fit, const Nominations& nominations) {
  // A failure is not remembered while any pod is nominated, because the end of a nomination frees
  // room without adding to Snapshot::openings.
  const std::optional<std::uint64_t> digest = fit.DigestOfOtherNodes();
  if (digest && nominations.empty())
    Set(snapshot_.pod(pod).cohort, {fit.serial(), *digest, snapshot_.openings().end()});
}

void UnschedulablePods::GroupIntoWords(std::span<const NodeId> openings) {
  if (std::ranges::equal(openings, last_openings_)) return;
  last_openings_.assign(openings.begin(), openings.end());
  std::map<std::size_t, Word> words;
  for (const NodeId node : openings) words[WordOf(node)] |= BitOf(node);
  last_words_.assign(words.begin(), words.end());
}

bool UnschedulablePods::StillFails(PodId pod, Framework& framework) {
  const CohortId cohort = snapshot_.pod(pod).cohort;
  if (!attempts_->Has(cohort) || (*attempts_)[cohort].fit == 0) return false;
  const Attempt last = (*attempts_)[cohort];
  const PodFit& fit = framework.checker().FitOf(pod);
  const std::optional<std::span<const NodeId>> openings = snapshot_.openings().Since(last.mark);
  const auto helps = [&](const std::pair<std::size_t, Word>& opened) {
    const std::size_t word = opened.first;
    const Word nodes = fit.KeepFixed(word, opened.second & snapshot_.nodes().word(word));
    return fit.KeepShifting(word, fit.KeepNarrowing(word, nodes)) != 0 ||
           (framework.profile().preempts && CanPreemptOn(snapshot_, fit, pod, word, nodes));
  };
  if (openings && fit.serial() == last.fit && fit.DigestOfOtherNodes() == last.digest) {
    if (openings->empty()) return true;
    GroupIntoWords(*openings);
    if (std::ranges::none_of(last_words_, helps)) {
      Set(cohort, {last.fit, last.digest, snapshot_.openings().end()});
      return true;
    }
  }
  Set(cohort, {});
  return false;
}

}  // namespace plimsoll
