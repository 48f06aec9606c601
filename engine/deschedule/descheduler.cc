#include <utility>
#include <vector>

#include <plimsoll/engine/deschedule/cycle.h>
#include <plimsoll/engine/deschedule/descheduler.h>
#include <plimsoll/engine/deschedule/policy.h>
#include <plimsoll/proto/descheduler_policy.pb.h>

namespace plimsoll {

struct Descheduler::State {
  Object source;  // Keeps alive the message, which plugins refer to.
  deschedule::Policy policy;
  deschedule::FactFinder facts;
};

Descheduler::Descheduler(Snapshot& snapshot, const DescheduleRegistry& plugins)
    : snapshot_(snapshot) {
  const std::vector<const Object*> policies = snapshot.objects().OfKind(Kind::kDeschedulerPolicy);
  if (policies.empty()) return;
  const Object& source = *policies.back();
  deschedule::Policy policy = snapshot.cluster().WithinObject(source, [&] {
    return deschedule::CompilePolicy(source.As<kube::DeschedulerPolicy>(), plugins, snapshot);
  });
  state_ =
      std::make_unique<State>(State{source, std::move(policy), deschedule::FactFinder(snapshot)});
}

Descheduler::~Descheduler() = default;

DescheduleReport Descheduler::RunOnce(Time now, Conflicts conflicts) {
  if (!IsConfigured()) return {};
  const Snapshot::Trial trial(snapshot_);  // Evictions use up the budgets.
  return deschedule::Cycle(snapshot_, state_->policy, state_->facts, now,
                           conflicts == Conflicts::kReport)
      .Run();
}

}  // namespace plimsoll
