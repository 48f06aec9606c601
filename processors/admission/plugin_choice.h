#pragma once

#include <string>
#include <vector>

#include <plimsoll/base/notes.h>
#include <plimsoll/config/options.h>

namespace plimsoll::admission {

// Those of `registered` that the options leave on, in the same order. Throws InputError for a name
// that is neither registered nor the API server's, and warns of one that is not modelled.
std::vector<std::string> ChoosePlugins(std::vector<std::string> registered,
                                       const AdmissionOptions& options, Notes& notes);

}  // namespace plimsoll::admission
