#pragma once

#include <plimsoll/base/notes.h>
#include <plimsoll/cluster/catalog.h>
#include <plimsoll/formats/csv.h>

namespace plimsoll {

// Adds a catalog file's rows to `catalog`. One without a size is left out, and one without a price
// kept, each with a warning. Throws InputError.
void ReadCatalog(CsvReader csv, Catalog& catalog, Notes& notes);

}  // namespace plimsoll
