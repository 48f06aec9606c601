#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/formats/scalars.h>
#include <plimsoll/report/csv_writer.h>
#include <plimsoll/report/event_file.h>

namespace plimsoll {

EventFile::EventFile(const std::string& path)
    : file_(path),
      is_csv_(Lowercase(path).ends_with(".csv") || Lowercase(path).ends_with(".csv.gz")) {
  if (is_csv_) file_.Write(CsvHeader(results::Event()));
}

void EventFile::Add(const results::Event& event) {
  if (is_csv_) return file_.Write(CsvRow(event));
  file_.Write(
      fmt::format(R"({{"seconds": {}, "type": {}, "object": {}, "count": {}, "reason": {}}})"
                  "\n",
                  event.seconds(), JsonString(event.type()), JsonString(event.object()),
                  event.count(), JsonString(event.reason())));
}

}  // namespace plimsoll
