#include <plimsoll/predicates/filters/filters.h>
#include <plimsoll/predicates/node_memo.h>

namespace plimsoll::filters {
namespace {

// Every NoSchedule and NoExecute taint must be tolerated.
class TaintTolerationFilter final : public BuiltIn {
 public:
  using BuiltIn::BuiltIn;

  void Prepare(PodId pod, Checklist& list) override {
    const TolerationsId id = snapshot_.shape(pod).tolerations;
    const auto tolerated = [this, &tolerations = dictionary_[id]](const Node& node) {
      return FirstRepelling(dictionary_[node.taints], tolerations) == nullptr;
    };
    list.checks.push_back({.reason = "node(s) had untolerated taint(s)",
                           .keep = memos_.Remembering(id, tolerated),
                           .subject = id.index()});
  }

 private:
  NodeMemos<TolerationsId> memos_{snapshot_};
};

}  // namespace

std::unique_ptr<Filter> TaintToleration(Snapshot& snapshot, const FilterOptions& options) {
  return std::make_unique<TaintTolerationFilter>(snapshot, options);
}

}  // namespace plimsoll::filters
