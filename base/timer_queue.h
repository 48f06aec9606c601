#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include <plimsoll/base/id.h>
#include <plimsoll/base/time.h>

namespace plimsoll {

// Holds at most one timer for each key. Timers due at the same time fire in order of key.
template <typename Key>
class TimerQueue {
 public:
  // Replaces any timer that the key has. kNever cancels it.
  void Set(Key key, Time time) {
    const std::size_t place = places_.Reach(key).value_or(heap_.size());
    if (time == kNever) {
      if (place == heap_.size()) return;
      places_[key].reset();
      const Timer last = heap_.back();
      heap_.pop_back();
      if (place < heap_.size()) Sift(place, last);
      return;
    }
    if (place == heap_.size()) heap_.emplace_back();
    Sift(place, {time, key});
  }

  // Like Set, but keeps the key's existing timer if that one is earlier.
  void Advance(Key key, Time time) {
    const std::optional<std::size_t> place = places_.Reach(key);
    if (!place || time < heap_[*place].first) Set(key, time);
  }

  Time Next() const { return heap_.empty() ? kNever : heap_.front().first; }
  std::optional<Key> TakeDue(Time now) {
    if (heap_.empty() || Next() > now) return std::nullopt;
    const Key key = heap_.front().second;
    Set(key, kNever);
    return key;
  }

 private:
  using Timer = std::pair<Time, Key>;

  // Puts `timer` into the heap, starting from the vacant `place`.
  void Sift(std::size_t place, Timer timer) {
    const auto put = [&](Timer each) {
      places_[each.second] = place;
      heap_[place] = each;
    };
    for (; place > 0 && timer < heap_[(place - 1) / 2]; place = (place - 1) / 2)
      put(heap_[(place - 1) / 2]);
    for (std::size_t child = (2 * place) + 1; child < heap_.size();
         place = child, child = (2 * place) + 1) {
      if (child + 1 < heap_.size() && heap_[child + 1] < heap_[child]) ++child;
      if (timer < heap_[child]) break;
      put(heap_[child]);
    }
    put(timer);
  }

  // A binary heap that knows where each key is. std::priority_queue cannot move a timer, and a
  // std::set allocates for each one, which took 5% of a long simulation.
  std::vector<Timer> heap_;
  IdVector<Key, std::optional<std::size_t>> places_;
};

}  // namespace plimsoll
