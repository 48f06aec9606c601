#include <algorithm>
#include <utility>

#include <plimsoll/cluster/labels.h>

namespace plimsoll {

void LabelSet::Set(Symbol key, Symbol value) {
  Erase(key);
  labels_.insert(std::ranges::lower_bound(labels_, key, {}, &Label::key), {key, value});
}

void LabelSet::Erase(Symbol key) {
  std::erase_if(labels_, [&](const Label& label) { return label.key == key; });
}

void Selector::Require(Requirement requirement) {
  std::ranges::sort(requirement.values);
  const auto place =
      std::ranges::lower_bound(requirements, requirement.Fields(), {}, &Requirement::Fields);
  if (place == requirements.end() || *place != requirement) {
    requirements.insert(place, std::move(requirement));
  }
}

}  // namespace plimsoll
