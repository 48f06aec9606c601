#pragma once

#include <plimsoll/cluster/scenario.h>
#include <plimsoll/formats/csv.h>

namespace plimsoll {

struct LoadFileOptions {
  std::string column;              // Of the values, where there are several.
  std::optional<Duration> window;  // Rows are requests, counted over this long.
  Duration skip{};
};

// A time and a value a row, or one row a request. Throws InputError.
LoadSeries ReadLoad(CsvReader csv, const LoadFileOptions& options, Notes& notes);

}  // namespace plimsoll
