#include <plimsoll/predicates/filters/filters.h>
#include <plimsoll/predicates/shortage.h>

namespace plimsoll::filters {
namespace {

// The node must have free all that the pod requests, and a slot for one more pod.
class NodeResourcesFitFilter final : public BuiltIn {
 public:
  using BuiltIn::BuiltIn;

  void Prepare(PodId pod, Checklist& list) override {
    const std::size_t first = list.checks.size();
    for (const Amount& request : snapshot_.shape(pod).requests) {
      if (IsIgnored(dictionary_[request.resource])) continue;
      list.checks.push_back({
          .reason = ShortageReason(dictionary_, request.resource),
          .trend = Check::Trend::kNarrowing,
          .keep = [&columns = snapshot_.columns(), &request](
                      std::size_t word,
                      Word nodes) { return columns.WithRoom(word, nodes, request); },
          .resolvable = true,
          .joins_previous = list.checks.size() > first,
          .room = request,
          .subject = request.resource.index(),
      });
    }
  }

 private:
  bool IsIgnored(std::string_view name) const {
    const std::string_view group = name.substr(0, name.find('/'));
    return IsExtendedResource(name) &&
           (std::ranges::count(options_.ignored_resources, name) > 0 ||
            std::ranges::count(options_.ignored_resource_groups, group) > 0);
  }
};

}  // namespace

std::unique_ptr<Filter> NodeResourcesFit(Snapshot& snapshot, const FilterOptions& options) {
  return std::make_unique<NodeResourcesFitFilter>(snapshot, options);
}

}  // namespace plimsoll::filters
