#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <absl/time/time.h>
#include <fmt/format.h>

#include <plimsoll/base/days.h>
#include <plimsoll/base/input_error.h>
#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/formats/read/written_number.h>
#include <plimsoll/formats/scenario/time_column.h>

namespace plimsoll {
namespace {

std::vector<std::string> DateFormats(bool day_first) {
  std::vector<std::string> dates = {"%Y-%m-%d",  "%Y/%m/%d", "%Y.%m.%d",    "%d.%m.%Y",
                                    "%d.%m.%y",  "%d %b %Y", "%d-%b-%Y",    "%d-%b-%y",
                                    "%b %d, %Y", "%b %d %Y", "%a, %d %b %Y"};
  for (const char* form : {"%1/%2/%Y", "%1/%2/%y", "%1-%2-%Y"}) {
    std::string& date = dates.emplace_back(form);
    date[1] = day_first ? 'd' : 'm';
    date[4] = day_first ? 'm' : 'd';
  }
  std::vector<std::string> formats;
  for (const std::string& date : dates) {
    formats.push_back(date);
    for (const char* between : {" ", "T", ", "}) {
      for (const char* clock : {"%H:%M:%E*S", "%H:%M", "%I:%M:%S %p", "%I:%M %p"}) {
        for (const char* zone : {"", " %Ez", " UTC", " GMT"})
          formats.push_back(date + between + clock + zone);
      }
    }
  }
  return formats;
}

std::optional<Duration> ParseDate(const std::string& cell, bool day_first,
                                  std::size_t& last_format) {
  static const std::array kFormats = {DateFormats(false), DateFormats(true)};
  const std::vector<std::string>& formats = kFormats.at(day_first ? 1 : 0);
  for (std::size_t step = 0; step < formats.size(); ++step) {
    const std::size_t index = (last_format + step) % formats.size();
    absl::Time time;
    if (!absl::ParseTime(formats[index], cell, &time, nullptr)) continue;
    // %Y also matches a two-digit year, such as the 26 of 01/06/26.
    const auto year = absl::ToCivilYear(time, absl::UTCTimeZone()).year();
    if (year < 1900 || year > 9999) continue;
    last_format = index;
    return Duration(absl::ToUnixMicros(time));
  }
  return std::nullopt;
}

// Seconds, or milliseconds since 1970.
std::optional<Duration> OffsetOfNumber(double number) {
  const double seconds = number >= 1e11 ? number / 1000 : number;
  if (std::abs(seconds) >= 1e11) return std::nullopt;
  return Duration(std::llround(seconds * 1e6));
}

// "1h30m" or "01:30:00".
std::optional<Duration> ParseOffset(const std::string& cell) {
  constexpr std::chrono::hours kLongest(10'000'000);
  if (const auto span = ParseDurationWithDays(cell); span && *span > -kLongest && *span < kLongest)
    return span;
  const std::vector<std::string_view> parts = Split(cell, ":");
  if (parts.size() < 2 || parts.size() > 3) return std::nullopt;
  std::chrono::seconds total{};
  for (std::size_t i = 0; i < 3; ++i) {
    const auto part = i < parts.size() ? ParseInteger<std::uint16_t>(parts[i]) : 0;
    if (!part) return std::nullopt;
    total = (total * 60) + std::chrono::seconds(*part);
  }
  return total;
}

// A spreadsheet stores a date as days since 1900. Read as seconds, such dates would all be within
// minutes of each other.
bool LookLikeDayNumbers(Duration first, Duration last) {
  using std::chrono::seconds;
  return first > seconds(36'000) && last < seconds(55'000) && first < last &&
         last - first < seconds(800);
}

// 20260601 or 202606010930, which would pass for seconds or milliseconds.
bool IsCompactDate(const std::string& cell) {
  absl::Time time;
  return (cell.size() == 8 || cell.size() == 12) && cell.starts_with("20") &&
         absl::ParseTime("%E4Y%m%d%H%M", fmt::format("{:0<12}", cell), &time, nullptr);
}

}  // namespace

bool TimeColumn::IsTime(std::string_view cell) {
  const std::string text(cell);
  std::size_t format = 0;
  return ParseWrittenNumber(text, '.') || ParseOffset(text) || ParseDate(text, false, format) ||
         ParseDate(text, true, format);
}

TimeColumn::Readings TimeColumn::Read(const CsvReader& csv, CsvReader::Column column,
                                      CsvReader::Column day) {
  std::string text(csv.Text(column));
  const bool is_number = csv.IsNumber(column);
  if (day && !is_number && ParseOffset(text)) text = fmt::format("{} {}", csv.Text(day), text);
  const std::optional<Duration> offset =
      is_number ? OffsetOfNumber(csv.Number(column).value_or(0)) : ParseOffset(text);
  are_all_compact_dates_ = are_all_compact_dates_ && IsCompactDate(text);
  Readings times{};
  for (Reading& reading : readings_) {
    if (!reading.holds) continue;
    const auto time = offset ? offset : ParseDate(text, reading.day_first, reading.last_format);
    reading.holds = time.has_value();
    if (!time) continue;
    times.at(reading.day_first ? 1 : 0) = *time;
    reading.earliest = std::min(reading.earliest, *time);
    reading.latest = std::max(reading.latest, *time);
  }
  if (!first_difference_) first_difference_ = times[1] - times[0];
  do_readings_differ_ |= times[1] - times[0] != first_difference_;
  if (std::ranges::none_of(readings_, &Reading::holds)) {
    csv.Fail(column,
             Quoted(text) + " is not a time such as 2026-06-01 09:30:00, or a number of seconds");
  }
  (offset ? has_spans_ : has_dates_) = true;
  if (has_dates_ && has_spans_)
    csv.Fail(column, Quoted(text) + " mixes dates with times since the start");
  return times;
}

std::optional<std::size_t> TimeColumn::SureReading() const {
  if (readings_[0].holds == readings_[1].holds) return std::nullopt;
  return readings_[0].holds ? 0 : 1;
}

TimeColumn::Meaning TimeColumn::Finish() const {
  if (has_spans_ && LookLikeDayNumbers(readings_[0].earliest, readings_[0].latest)) {
    throw InputError(
        "its times may be a spreadsheet's numbers for dates; write dates, or seconds from 0");
  }
  if (are_all_compact_dates_) {
    throw InputError("its times may be dates without separators; write them as 2026-06-01 09:30");
  }
  if (!SureReading() && do_readings_differ_)
    throw InputError("its dates may have the day or the month first; write them as 2026-06-01");

  Meaning meaning{SureReading().value_or(0)};
  const Duration first = readings_.at(meaning.reading).earliest;
  if (has_dates_ || first > std::chrono::days(limits::kSimulatedDays))
    meaning.first_date = Time(first);
  if (meaning.first_date || first < Duration()) meaning.origin = first;
  return meaning;
}

std::optional<Duration> ParseUnambiguousDate(const std::string& text) {
  std::size_t format = 0;
  const std::optional<Duration> month_first = ParseDate(text, false, format);
  const std::optional<Duration> day_first = ParseDate(text, true, format);
  if (month_first && day_first && month_first != day_first) return std::nullopt;
  return month_first ? month_first : day_first;
}

}  // namespace plimsoll
