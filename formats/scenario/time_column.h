#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include <plimsoll/base/time.h>
#include <plimsoll/formats/csv.h>

namespace plimsoll {

// A column of times as people write them: dates in any common spelling, seconds, or "1h30m". Only
// the whole column can tell 01/06 from 06/01, so it follows both readings until one fails.
class TimeColumn {
 public:
  static bool IsTime(std::string_view cell);

  // A cell's time read in two ways: month first, and day first. A date counts from 1970.
  using Readings = std::array<Duration, 2>;

  // Reads a time from the current row. `day` is for a file that has the date in a column of its
  // own. Throws InputError.
  Readings Read(const CsvReader& csv, CsvReader::Column column, CsvReader::Column day = {});

  // The index of the right reading, once the other has failed.
  std::optional<std::size_t> SureReading() const;

  struct Meaning {
    std::size_t reading = 0;
    // Dates and Unix times count from the earliest, and so do times of which some are negative.
    // Others count from 0.
    Duration origin{};
    std::optional<Time> first_date;  // The earliest, if they are dates or Unix times.
  };

  // At least one time must have been read. Throws InputError if they are still ambiguous.
  Meaning Finish() const;

 private:
  struct Reading {
    bool day_first = false;
    bool holds = true;
    std::size_t last_format = 0;  // Tried first, since most files use one format.
    Duration earliest = Duration::max();
    Duration latest = Duration::min();
  };

  std::array<Reading, 2> readings_ = {Reading{.day_first = false}, Reading{.day_first = true}};
  std::optional<Duration> first_difference_;  // Between the two readings of the first time.
  bool do_readings_differ_ = false;           // By more than a shift of all times.
  bool has_dates_ = false;
  bool has_spans_ = false;
  bool are_all_compact_dates_ = true;
};

// Reads one date in any of those spellings, as the time since 1970. Absent if it is no date, or if
// both the day and the month could come first.
std::optional<Duration> ParseUnambiguousDate(const std::string& text);

}  // namespace plimsoll
