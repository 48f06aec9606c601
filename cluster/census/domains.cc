#include <plimsoll/cluster/census/domains.h>
#include <plimsoll/cluster/matching.h>

namespace plimsoll {

bool Domains::ShouldCount(const Dictionary& dictionary, const Node& node) const {
  const auto has = [&](Symbol key) { return static_cast<bool>(LabelOf(dictionary, node, key)); };
  return std::ranges::all_of(scope_.other_keys, has) &&
         (!scope_.selection || Matches(dictionary, dictionary[scope_.selection], node)) &&
         (!scope_.tolerations ||
          FirstRepelling(dictionary[node.taints], dictionary[scope_.tolerations]) == nullptr);
}

bool Domains::MayCountAlike(const Dictionary& dictionary, const Node& node) const {
  if (!scope_.selection) return true;
  const NodeSelection& selection = dictionary[scope_.selection];
  return ReadsNames(selection) || Matches(dictionary, selection, node);
}

void Domains::AddNode(const Dictionary& dictionary, NodeId id, const Node& node) {
  const DomainId domain = topology_.Of(id);
  if (!domain || !ShouldCount(dictionary, node)) return;
  counting_.Insert(id);
  if (counting_nodes_.Reach(domain)++ == 0) ++size_;
}

void Domains::RemoveNode(NodeId id) {
  if (Counts(id) && --counting_nodes_[topology_.Of(id)] == 0) --size_;
  counting_.Erase(id);
}

}  // namespace plimsoll
