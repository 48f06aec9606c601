#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "reference/world.h"

namespace plimsoll::test::reference {

using Reasons = std::vector<std::string>;

// Why the pod may not run on `host`, sorted; empty if it may. That is its rejection everywhere, if
// it has one, and otherwise the words of the first filter that it fails.
Reasons WhyNot(const World& world, const kube::Pod& pod, const Host& host);

// Millicores of cpu, and whole units of the rest. `pods` is a resource like any other.
using Totals = std::map<std::string, std::int64_t>;

Totals RequestsOf(const kube::Pod& pod);
// What its pods leave of its allocatable, which is negative where it is overcommitted.
Totals FreeOn(const Host& host);

}  // namespace plimsoll::test::reference
