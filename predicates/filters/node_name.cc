#include <plimsoll/predicates/filters/filters.h>

namespace plimsoll::filters {
namespace {

// A pod that names its node may run only there.
class NodeNameFilter final : public BuiltIn {
 public:
  using BuiltIn::BuiltIn;

  void Prepare(PodId pod, Checklist& list) override {
    const Symbol name = snapshot_.pod(pod).node_name;
    if (!name) return;
    list.checks.push_back(
        {"node(s) didn't match the requested node name", Check::Trend::kFixed,
         EachNode([this, name](NodeId node) { return snapshot_.node(node).name == name; })});
  }
};

}  // namespace

std::unique_ptr<Filter> NodeName(Snapshot& snapshot, const FilterOptions& options) {
  return std::make_unique<NodeNameFilter>(snapshot, options);
}

}  // namespace plimsoll::filters
