#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include <plimsoll/base/interner.h>
#include <plimsoll/base/text_pool.h>
#include <plimsoll/cluster/cohort.h>
#include <plimsoll/cluster/labels.h>
#include <plimsoll/cluster/node.h>
#include <plimsoll/cluster/pod.h>
#include <plimsoll/cluster/shape.h>
#include <plimsoll/cluster/symbols.h>
#include <plimsoll/cluster/taints.h>

namespace plimsoll {

// Every value that objects share, once, under a small integer: no decision compares a string.
//
// It only grows, so a trial has nothing to undo here. Values never move, and a copy shares them.
// `dictionary[id]` looks any of them up, and `dictionary.Intern(value)` finds or adds one.
//
// Nothing that touches a hash table is inline: it would cost every includer seconds to compile.
class Dictionary {
 public:
  Dictionary();
  Dictionary(const Dictionary& other);
  Dictionary(Dictionary&& other) noexcept;
  Dictionary& operator=(const Dictionary& other);
  Dictionary& operator=(Dictionary&& other) noexcept;
  ~Dictionary();

  std::string_view operator[](Symbol id) const {
    return symbols::HasText(id) ? texts_[id] : std::string_view();
  }
  std::string_view operator[](ResourceId id) const { return resources_[id]; }
  const Amounts& operator[](AmountsId id) const { return amounts_[id]; }
  const LabelSet& operator[](LabelSetId id) const { return label_sets_[id]; }
  const Selector& operator[](SelectorId id) const { return selectors_[id]; }
  const NodeSelection& operator[](NodeSelectionId id) const { return selections_[id]; }
  const Taints& operator[](TaintsId id) const { return taints_[id]; }
  const Tolerations& operator[](TolerationsId id) const { return tolerations_[id]; }
  const Term& operator[](TermId id) const { return terms_[id]; }
  const Shape& operator[](ShapeId id) const { return shapes_[id]; }
  const Cohort& operator[](CohortId id) const { return *cohorts_[id]; }
  const Shape& ShapeOf(CohortId id) const { return *cohort_shapes_[id]; }
  const std::vector<NodeCondition>& operator[](ConditionsId id) const { return conditions_[id]; }
  const std::vector<Driver>& operator[](DriversId id) const { return drivers_[id]; }
  const std::vector<Image>& operator[](ImagesId id) const { return images_[id]; }
  // The one reference that a later Intern may invalidate.
  const PodStatus& operator[](StatusId id) const { return statuses_[id]; }

  Symbol Intern(std::string_view text);
  AmountsId Intern(Amounts value);
  LabelSetId Intern(LabelSet value);
  SelectorId Intern(Selector value);
  NodeSelectionId Intern(NodeSelection value);
  TaintsId Intern(Taints value);
  TolerationsId Intern(Tolerations value);
  TermId Intern(Term value);
  ShapeId Intern(Shape value);
  ConditionsId Intern(std::vector<NodeCondition> value);
  DriversId Intern(std::vector<Driver> value);
  ImagesId Intern(std::vector<Image> value);

  // None for an empty text.
  Symbol InternIfAny(std::string_view text) { return text.empty() ? Symbol() : Intern(text); }
  // Throws InputError past limits::kResources.
  ResourceId InternResource(std::string_view name);

  // None if nothing has that text, in which case nothing can match it.
  Symbol Find(std::string_view text) const;
  ResourceId FindResource(std::string_view name) const;

  // The parts of pods, as serialised kube:: messages. kept_pod.h has the typed forms.
  MetadataId InternMetadata(std::string_view wire);
  SpecId InternSpec(std::string_view wire);
  StatusId InternStatus(std::string_view wire);
  std::string_view Wire(MetadataId id) const { return metadata_[id]; }
  std::string_view Wire(SpecId id) const { return specs_[id]; }
  std::string_view Wire(StatusId id) const { return status_wires_[id]; }

  // Throws InputError for a spec that the API server would not have stored.
  CohortId Intern(const CohortKey& key);

  // For a text that nothing shares, such as a pod's name.
  std::string_view Keep(std::string_view text) { return unshared_.Keep(text); }

  std::size_t symbol_count() const { return texts_.size(); }
  std::size_t resource_count() const { return resources_.size(); }
  std::size_t term_count() const { return terms_.size(); }
  std::size_t cohort_count() const { return cohorts_.size(); }
  IdRange<CohortId> cohorts() const { return cohorts_.ids(); }

 private:
  TextPool unshared_;
  TextInterner<Symbol> texts_;
  TextInterner<ResourceId> resources_;
  Interner<AmountsId, Amounts> amounts_;
  Interner<LabelSetId, LabelSet> label_sets_;
  Interner<SelectorId, Selector> selectors_;
  Interner<NodeSelectionId, NodeSelection> selections_;
  Interner<TaintsId, Taints> taints_;
  Interner<TolerationsId, Tolerations> tolerations_;
  Interner<TermId, Term> terms_;
  Interner<ShapeId, Shape> shapes_;
  Interner<ConditionsId, std::vector<NodeCondition>> conditions_;
  Interner<DriversId, std::vector<Driver>> drivers_;
  Interner<ImagesId, std::vector<Image>> images_;

  TextInterner<MetadataId> metadata_;
  TextInterner<SpecId> specs_;
  TextInterner<StatusId> status_wires_;
  IdVector<StatusId, PodStatus> statuses_;
  IdVector<CohortId, std::shared_ptr<const Cohort>> cohorts_;
  IdVector<CohortId, const Shape*> cohort_shapes_;  // Spares every bind a miss in the cache.
  absl::flat_hash_map<CohortKey, CohortId> cohort_ids_;
};

}  // namespace plimsoll
