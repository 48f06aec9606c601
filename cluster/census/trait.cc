#include <plimsoll/cluster/census/trait.h>

namespace plimsoll {

std::vector<Trait> TraitsOf(const Dictionary& dictionary, const Cohort& cohort) {
  std::vector<Trait> traits = {Trait::InNamespace(cohort.namespace_name)};
  for (const Label& label : dictionary[cohort.labels]) {
    traits.push_back(Trait::Labelled(label.key, label.value));
  }
  for (const TermId term : cohort.terms) traits.push_back(Trait::Carrying(term));
  for (const HostPort& port : cohort.shape->host_ports) {
    traits.push_back(Trait::Listening(port));
    traits.push_back(Trait::Listening({port.protocol, port.number}));
  }
  for (const ClaimUse& use : cohort.claims) {
    if (!use.ephemeral) traits.push_back(Trait::Claiming(cohort.namespace_name, use.name));
  }
  for (const InlineDisk& disk : cohort.disks) {
    traits.push_back(Trait::Mounting(disk.identity, false));
    if (!disk.shareable) traits.push_back(Trait::Mounting(disk.identity, true));
  }
  std::ranges::sort(traits, {}, &Trait::Fields);
  traits.erase(std::ranges::unique(traits).begin(), traits.end());
  return traits;
}

std::vector<std::vector<Trait>> NecessaryTraits(const Dictionary& dictionary,
                                                const PodMatcher& matcher) {
  std::vector<std::vector<Trait>> lists;
  const Selector& selector = dictionary[matcher.selector];
  if (selector.matches_nothing) lists.emplace_back();
  for (const Requirement& requirement : selector.requirements) {
    if (requirement.op != Requirement::Operator::kIn) continue;
    std::vector<Trait>& list = lists.emplace_back();
    for (const Symbol value : requirement.values) {
      list.push_back(Trait::Labelled(requirement.key, value));
    }
  }
  if (!matcher.namespace_selector) {
    std::vector<Trait>& list = lists.emplace_back();
    for (const Symbol name : matcher.namespaces) list.push_back(Trait::InNamespace(name));
  }
  return lists;
}

}  // namespace plimsoll
