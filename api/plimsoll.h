#pragma once

// All of the library that is public. docs/library.md lists the names that later releases keep; the
// other headers are installed only because these need them.

#include <plimsoll/api/api.h>
#include <plimsoll/api/cluster_draft.h>
#include <plimsoll/api/output.h>
#include <plimsoll/api/simulate.h>
#include <plimsoll/api/sweep.h>
#include <plimsoll/cluster/snapshot.h>
#include <plimsoll/engine/plugins.h>
#include <plimsoll/engine/scheduler/scheduler.h>
#include <plimsoll/formats/csv.h>
#include <plimsoll/formats/save.h>
#include <plimsoll/predicates/predicate_checker.h>
