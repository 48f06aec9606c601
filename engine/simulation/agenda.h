#pragma once

#include <optional>
#include <set>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include <plimsoll/base/time.h>

namespace plimsoll {

// At most one appointment for each key. Those at the same time come in order of key.
template <typename Key>
class Agenda {
 public:
  // In place of any that the key has; kNever for none.
  void Set(Key key, Time time) {
    if (const auto old = times_.extract(key)) queue_.erase({old.mapped(), key});
    if (time == kNever) return;
    times_.emplace(key, time);
    queue_.emplace(time, key);
  }
  // The same, unless it has an earlier one.
  void Advance(Key key, Time time) {
    if (const auto old = times_.find(key); old == times_.end() || time < old->second)
      Set(key, time);
  }

  Time Next() const { return queue_.empty() ? kNever : queue_.begin()->first; }

  std::optional<Key> TakeDue(Time now) {
    if (Next() > now) return std::nullopt;
    const Key key = queue_.begin()->second;
    Set(key, kNever);
    return key;
  }

 private:
  std::set<std::pair<Time, Key>> queue_;
  absl::flat_hash_map<Key, Time> times_;
};

}  // namespace plimsoll
