#include <algorithm>
#include <array>

#include <plimsoll/base/cron.h>
#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>

namespace plimsoll {
namespace {

constexpr auto kCronMacros =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"@yearly", "0 0 1 1 *"},
                                                                  {"@annually", "0 0 1 1 *"},
                                                                  {"@monthly", "0 0 1 * *"},
                                                                  {"@weekly", "0 0 * * 0"},
                                                                  {"@daily", "0 0 * * *"},
                                                                  {"@midnight", "0 0 * * *"},
                                                                  {"@hourly", "0 * * * *"}});

}  // namespace

// `names` spells out the values from `low` upwards, separated by spaces: "jan feb mar ...".
CronSchedule::Field CronSchedule::ParseField(std::string_view text, int low, int high,
                                             std::string_view names) {
  const auto fail = [&] { throw InputError(Quoted(text) + " is not a field of a schedule"); };
  const auto number = [&](std::string_view word) {
    const std::size_t named =
        word.size() == 3 ? names.find(Lowercase(word)) : std::string_view::npos;
    const int value = named != std::string_view::npos ? low + static_cast<int>(named / 4)
                                                      : ParseInteger<int>(word).value_or(-1);
    if (value < low || value > high) fail();
    return value;
  };
  Field field;
  for (const std::string_view item : Split(text, ",")) {
    if (item.empty()) continue;
    const std::vector<std::string_view> parts = Split(item, "/");
    if (parts.empty() || parts.size() > 2) fail();
    const int step = parts.size() == 2 ? std::min(ParseInteger<int>(parts[1]).value_or(0), 64) : 1;
    const bool is_all = parts[0] == "*" || parts[0] == "?";
    const std::vector<std::string_view> ends = Split(parts[0], "-");
    if (step < 1 || ends.empty() || ends.size() > 2) fail();
    const int first = is_all ? low : number(ends.front());
    const int last = is_all || (ends.size() == 1 && parts.size() == 2) ? high : number(ends.back());
    if (last < first) fail();
    for (int value = first; value <= last; value += step) field.values.set(value);
    field.is_any |= is_all && step == 1;
  }
  return field;
}

CronSchedule::CronSchedule(std::string_view text, const std::string& time_zone) {
  std::string spaced(text);
  std::ranges::replace_if(spaced, [](char c) { return c >= '\t' && c <= '\r'; }, ' ');
  std::vector<std::string_view> words = Split(spaced, " ");
  std::erase(words, "");
  std::string zone = time_zone;
  if (!words.empty() && (words[0].starts_with("TZ=") || words[0].starts_with("CRON_TZ="))) {
    zone = words[0].substr(words[0].find('=') + 1);
    words.erase(words.begin());
  }
  const bool is_a_path = zone.starts_with('/') || zone.find_first_of(".:") != std::string::npos;
  if (!zone.empty() && (is_a_path || !absl::LoadTimeZone(zone, &zone_))) {
    throw InputError("the time zone " + Quoted(zone) + " is not in this machine's tzdata");
  }
  if (words.size() == 2 && words[0] == "@every") {
    every_ = std::clamp<Duration>(ParseDuration(words[1]), std::chrono::seconds(1),
                                  std::chrono::years(100));
    return;
  }
  for (const auto& [macro, fields] : kCronMacros) {
    if (words.size() == 1 && words[0] == macro) words = Split(fields, " ");
  }
  if (words.size() != 5) throw InputError(Quoted(text) + " does not have five fields");
  minutes_ = ParseField(words[0], 0, 59);
  hours_ = ParseField(words[1], 0, 23);
  days_ = ParseField(words[2], 1, 31);
  months_ = ParseField(words[3], 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec");
  weekdays_ = ParseField(words[4], 0, 6, "sun mon tue wed thu fri sat");
}

// If the schedule restricts both the day of the month and the weekday, a day may match either.
bool CronSchedule::RunsOn(absl::CivilDay day) const {
  const bool by_date = days_.values[day.day()];
  const bool by_weekday = weekdays_.values[(static_cast<int>(absl::GetWeekday(day)) + 1) % 7];
  return months_.values[day.month()] &&
         (days_.is_any || weekdays_.is_any ? by_date && by_weekday : by_date || by_weekday);
}

Time CronSchedule::After(Time time) const {
  if (every_ > Duration()) return time + every_;
  // The search steps through real time. So when the clocks go back, it visits the repeated hour
  // twice; when they go forward, it never visits the skipped hour.
  const absl::Time after = absl::FromUnixMicros(time.time_since_epoch().count());
  const absl::TimeZone::CivilInfo start = zone_.At(after);
  absl::Time at = after - start.subsecond + absl::Seconds(60 - start.cs.second());
  // Two leap days are at most eight years apart.
  for (const absl::Time end = at + absl::Hours(9 * 366 * 24); at < end;) {
    const absl::CivilMinute minute = absl::ToCivilMinute(at, zone_);
    const bool is_its_day = RunsOn(absl::CivilDay(minute));
    if (is_its_day && hours_.values[minute.hour()]) {
      if (minutes_.values[minute.minute()]) return Time(Duration(absl::ToUnixMicros(at)));
      at += absl::Minutes(1);
    } else {
      // A day may be short, so a jump towards midnight stops two hours before it.
      const int hours = is_its_day ? 1 : std::max(1, 22 - minute.hour());
      at += absl::Hours(hours) - absl::Minutes(minute.minute());
    }
  }
  return kNever;
}

}  // namespace plimsoll
