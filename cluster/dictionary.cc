#include <utility>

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

Dictionary::Dictionary(const Dictionary& other) = default;
Dictionary::Dictionary(Dictionary&& other) noexcept = default;
Dictionary& Dictionary::operator=(const Dictionary& other) = default;
Dictionary& Dictionary::operator=(Dictionary&& other) noexcept = default;
Dictionary::~Dictionary() = default;

Symbol Dictionary::Intern(std::string_view text) { return texts_.Intern(text); }

AmountsId Dictionary::Intern(Amounts value) { return amounts_.Intern(std::move(value)); }

LabelSetId Dictionary::Intern(LabelSet value) { return label_sets_.Intern(std::move(value)); }

SelectorId Dictionary::Intern(Selector value) { return selectors_.Intern(std::move(value)); }

NodeSelectionId Dictionary::Intern(NodeSelection value) {
  return selections_.Intern(std::move(value));
}

TaintsId Dictionary::Intern(Taints value) { return taints_.Intern(std::move(value)); }

TolerationsId Dictionary::Intern(Tolerations value) {
  return tolerations_.Intern(std::move(value));
}

TermId Dictionary::Intern(Term value) { return terms_.Intern(std::move(value)); }

ShapeId Dictionary::Intern(Shape value) { return shapes_.Intern(std::move(value)); }

ConditionsId Dictionary::Intern(std::vector<NodeCondition> value) {
  return conditions_.Intern(std::move(value));
}

DriversId Dictionary::Intern(std::vector<Driver> value) {
  return drivers_.Intern(std::move(value));
}

ImagesId Dictionary::Intern(std::vector<Image> value) { return images_.Intern(std::move(value)); }

ResourceId Dictionary::InternResource(std::string_view name) {
  if (resources_.size() == limits::kResources && !resources_.Find(name)) {
    throw InputError(fmt::format("past the limit of {} distinct resources", limits::kResources));
  }
  return resources_.Intern(name);
}

Symbol Dictionary::Find(std::string_view text) const { return texts_.Find(text); }

ResourceId Dictionary::FindResource(std::string_view name) const { return resources_.Find(name); }

MetadataId Dictionary::InternMetadata(std::string_view wire) { return metadata_.Intern(wire); }

SpecId Dictionary::InternSpec(std::string_view wire) { return specs_.Intern(wire); }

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
