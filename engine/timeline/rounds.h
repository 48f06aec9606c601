#pragma once

#include <plimsoll/engine/deschedule/descheduler.h>
#include <plimsoll/engine/timeline/planner.h>

namespace plimsoll {

// All five steps of a plan, round after round, until none changes anything. If the loops undo each
// other's work for ever, it stops, and the ledger says what goes round.
void RunRounds(Planner& planner, Descheduler& descheduler);

}  // namespace plimsoll
