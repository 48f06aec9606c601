#include <plimsoll/predicates/filters/filters.h>

namespace plimsoll::filters {
namespace {

// A cordoned node takes only pods that tolerate the cordon's taint, whether or not it has it yet.
class NodeUnschedulableFilter final : public BuiltIn {
 public:
  using BuiltIn::BuiltIn;

  void Prepare(PodId pod, Checklist& list) override {
    if (Tolerates(dictionary_[snapshot_.shape(pod).tolerations], {symbols::kCordon})) return;
    list.checks.push_back({
        .reason = "node(s) were unschedulable",
        .keep = [&cordoned = snapshot_.cordoned_nodes()](
                    std::size_t word, Word nodes) { return nodes & ~cordoned.word(word); },
        .subject = 0,
    });
  }
};

}  // namespace

std::unique_ptr<Filter> NodeUnschedulable(Snapshot& snapshot, const FilterOptions& options) {
  return std::make_unique<NodeUnschedulableFilter>(snapshot, options);
}

}  // namespace plimsoll::filters
