#include <map>
#include <set>

#include <gmock/gmock.h>

#include <plimsoll/base/random.h>
#include <plimsoll/base/timer_queue.h>
#include <plimsoll/cluster/ids.h>

namespace plimsoll::test {
namespace {

TEST(TimerQueue, FiresAsASortedSetWould) {
  Random random(1);
  TimerQueue<PodId> queue;
  std::map<PodId, Time> times;
  for (int step = 0; step < 5000; ++step) {
    const PodId key(random.Below(40));
    const Time time(Duration(random.Below(30)));
    const std::size_t action = random.Below(5);
    if (action == 0) {
      queue.Set(key, kNever);
      times.erase(key);
    } else if (action == 1) {
      queue.Advance(key, time);
      times[key] = times.contains(key) ? std::min(times[key], time) : time;
    } else if (action == 2) {
      std::set<std::pair<Time, PodId>> sorted;
      for (const auto& [each, at] : times) sorted.emplace(at, each);
      const bool is_due = !sorted.empty() && sorted.begin()->first <= time;
      ASSERT_EQ(queue.TakeDue(time), is_due ? std::optional(sorted.begin()->second) : std::nullopt);
      if (is_due) times.erase(sorted.begin()->second);
    } else {
      queue.Set(key, time);
      times[key] = time;
    }
  }
}

}  // namespace
}  // namespace plimsoll::test
