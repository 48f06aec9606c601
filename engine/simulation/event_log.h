#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/base/time.h>
#include <plimsoll/proto/simulate.pb.h>

namespace plimsoll {

// Hears of each decision in a simulation, in order. May be null.
using EventSink = std::function<void(const results::Event&)>;

// Passes events on, and keeps a bounded few of them to mark on a chart.
class EventLog {
 public:
  EventLog(EventSink sink, Duration duration)
      : sink_(std::move(sink)), duration_(SecondsOf(duration)) {}

  void set_seconds(double seconds) { seconds_ = seconds; }
  // If not, Tell does nothing, and its words need not be made.
  bool is_heard() const { return static_cast<bool>(sink_); }

  void Tell(std::string_view type, std::string object, std::string reason, int count = 1);
  // The same, and it is kept. See Simulate.marks.
  void Mark(std::string_view type, std::string object, std::string reason, int count = 1);

  const std::vector<results::Event>& marks() const { return marks_; }

 private:
  results::Event Make(std::string_view type, std::string object, std::string reason,
                      int count) const;

  EventSink sink_;
  double duration_;
  double seconds_ = 0;
  std::vector<results::Event> marks_;
  std::map<std::string_view, std::vector<std::size_t>> places_;  // In `marks_`, by type.
};

}  // namespace plimsoll
