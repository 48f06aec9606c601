#pragma once

#include <plimsoll/cluster/scenario.h>
#include <plimsoll/formats/csv.h>

namespace plimsoll {

// A pod a row, in order of arrival. docs/simulate.md lists the columns. Throws InputError.
std::vector<TracePod> ReadTrace(CsvReader csv, Notes& notes);

}  // namespace plimsoll
