#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/base/time.h>

namespace plimsoll {

// A column of times as people write them: dates in any common spelling, seconds, or "1h30m". Only
// the whole column can tell 01/06 from 06/01, so it follows both readings until one fails.
class TimeColumn {
 public:
  static bool IsTime(std::string_view cell);

  // Throws InputError.
  void Add(std::string_view cell);
  bool has_dates() const { return has_dates_; }
  // Time 0 of a column whose earliest time is `first`: that time, if it is a date, or past any
  // run's end and so one since 1970.
  static Duration Origin(bool has_dates, Duration first);
  // Since 1970 for dates, and else as written. Throws InputError if the readings still differ.
  std::vector<Duration> Finish() &&;

 private:
  struct Reading {
    bool day_first = false;
    bool holds = true;
    std::size_t last_format = 0;  // Most files keep to one.
    std::vector<Duration> times;
  };

  std::array<Reading, 2> readings_ = {Reading{.day_first = false}, Reading{.day_first = true}};
  bool has_dates_ = false;
  bool has_spans_ = false;
};

}  // namespace plimsoll
