#include <fmt/core.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/limits.h>
#include <plimsoll/cluster/compile/cohort.h>
#include <plimsoll/cluster/compile/pod_status.h>
#include <plimsoll/cluster/dictionary.h>

namespace plimsoll {

Dictionary::Dictionary() {
  for (const std::string_view text : symbols::kTexts) Intern(text);
  for (const std::string_view name : kStandardResources) InternResource(name);
  amounts_.Intern({});
  label_sets_.Intern({});
  taints_.Intern({});
  conditions_.Intern({});
  drivers_.Intern({});
  images_.Intern({});
}

ResourceId Dictionary::InternResource(std::string_view name) {
  if (resources_.size() == limits::kResources && !resources_.Find(name)) {
    throw InputError(fmt::format("past the limit of {} distinct resources", limits::kResources));
  }
  return resources_.Intern(name);
}

StatusId Dictionary::InternStatus(std::string_view wire) {
  if (const StatusId known = status_wires_.Find(wire)) return known;
  auto [status, resize_wire] = CompilePodStatus(wire, *this);
  // A resize is a status cut down to its containers' requests, and so its own resize.
  if (!resize_wire.empty()) {
    status.resize = resize_wire == wire ? StatusId(statuses_.size()) : InternStatus(resize_wire);
  }
  statuses_.Add(status);
  return status_wires_.Intern(wire);
}

CohortId Dictionary::Intern(const CohortKey& key) {
  if (const auto known = cohort_ids_.find(key); known != cohort_ids_.end()) return known->second;
  const CohortId id = cohorts_.Add(std::make_shared<const Cohort>(CompileCohort(key, *this)));
  cohort_shapes_.Add(cohorts_[id]->shape);
  cohort_ids_.emplace(key, id);
  return id;
}

}  // namespace plimsoll
