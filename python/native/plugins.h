#pragma once

#include <pybind11/pybind11.h>

#include <plimsoll/api/api.h>

namespace plimsoll::python {

// Adds the plugins that _plugins.py has wrapped. Each wrapper takes dictionaries of columns, and
// returns an array that it has already validated.
void AddPlugins(const pybind11::dict& adapted, Request& request);

}  // namespace plimsoll::python
