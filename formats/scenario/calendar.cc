#include <algorithm>
#include <cstddef>
#include <utility>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/formats/scenario/calendar.h>

namespace plimsoll {

std::vector<Duration> DelaysOf(std::span<const TimedFile> files, Duration duration, Notes& notes) {
  std::vector<std::size_t> dated;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (files[i].first_date) dated.push_back(i);
  }
  std::ranges::stable_sort(
      dated, {}, [&](std::size_t i) { return std::pair(files[i].skip, files[i].first_date); });

  std::vector<Duration> delays(files.size());
  std::vector<std::string> starts;
  const TimedFile* earliest = nullptr;
  for (const std::size_t i : dated) {
    const TimedFile& file = files[i];
    if (earliest == nullptr || file.skip != earliest->skip ||
        *file.first_date >= *earliest->first_date + file.skip + duration) {
      earliest = &file;
      starts.push_back(
          fmt::format("{} in {}", FormatTime(*file.first_date + file.skip), file.name));
    }
    delays[i] = *file.first_date - *earliest->first_date;
  }
  if (starts.size() > 1) {
    notes.Assume(fmt::format("The files are not lined up by their dates. The run starts at {}.",
                             ListOf(starts)));
  }
  return delays;
}

}  // namespace plimsoll
