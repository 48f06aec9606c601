#pragma once

#include <optional>
#include <utility>

#include <absl/container/btree_set.h>

#include <plimsoll/base/id.h>
#include <plimsoll/base/time.h>

namespace plimsoll {

// At most one appointment for each key. Those at the same time come in order of key.
template <typename Key>
class Agenda {
 public:
  // In place of any that the key has; kNever for none.
  void Set(Key key, Time time) {
    std::optional<Time>& booked = times_.Reach(key);
    if (booked) queue_.erase({*booked, key});
    booked.reset();
    if (time == kNever) return;
    booked = time;
    queue_.emplace(time, key);
  }
  // The same, unless it has an earlier one.
  void Advance(Key key, Time time) {
    if (time < times_.Reach(key).value_or(kNever)) Set(key, time);
  }

  Time Next() const { return queue_.empty() ? kNever : queue_.begin()->first; }

  std::optional<Key> TakeDue(Time now) {
    if (Next() > now) return std::nullopt;
    const Key key = queue_.begin()->second;
    Set(key, kNever);
    return key;
  }

 private:
  absl::btree_set<std::pair<Time, Key>> queue_;
  IdVector<Key, std::optional<Time>> times_;
};

}  // namespace plimsoll
