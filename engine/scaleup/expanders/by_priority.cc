#include <optional>

#include <fmt/core.h>
#include <re2/re2.h>

#include <plimsoll/base/text.h>
#include <plimsoll/engine/scaleup/expanders/expanders.h>

namespace plimsoll::expanders {
namespace {

// The groups of the highest priority that any option has. If none has one, all stay.
class ByPriorityExpander final : public BuiltIn {
 public:
  explicit ByPriorityExpander(const ExpanderInputs& inputs) : BuiltIn(inputs) {
    priorities_.resize(inputs.snapshot.cluster().groups.size());
    for (const auto& [priority, patterns] : inputs.priorities) {
      for (const std::string& pattern : patterns) {
        if (!Assign(priority, pattern)) {
          priorities_.clear();
          priorities_.resize(inputs.snapshot.cluster().groups.size());
          return;
        }
      }
    }
  }

  void Narrow(std::vector<const ScaleUpOption*>& options) override {
    KeepLowest(options, [&](const ScaleUpOption& option) {
      return -std::int64_t{priorities_[option.group].value_or(kLowestHeeded - 1)};
    });
  }

  std::string Describe(const ScaleUpOption& option) const override {
    const std::optional<int> priority = priorities_[option.group];
    return priority ? fmt::format("has priority {}", *priority) : "has no priority";
  }

 private:
  static constexpr int kLowestHeeded = -1;

  // Returns false for a pattern that spoils the whole configuration, as it does for the autoscaler.
  bool Assign(int priority, const std::string& pattern) {
    Snapshot& snapshot = inputs_.snapshot;
    const RE2 expression(pattern, RE2::Quiet);
    if (!expression.ok()) {
      snapshot.notes().Warn(fmt::format(
          "The priority expander keeps every option, because {} is no regular expression.",
          Quoted(pattern)));
      return false;
    }
    bool matched = false;
    for (const NodeGroupId id : snapshot.groups()) {
      const NodeGroup& group = snapshot.group(id);
      const std::string& other_name =
          group.provider_name.empty() ? group.likely_name : group.provider_name;
      if (!RE2::PartialMatch(group.name, expression) &&
          (other_name.empty() || !RE2::PartialMatch(other_name, expression))) {
        continue;
      }
      matched = true;
      if (priority >= kLowestHeeded) priorities_[id] = priority;
    }
    if (!matched) {
      snapshot.notes().Warn(fmt::format("The priority expander's pattern {} matches no node group.",
                                        Quoted(pattern)));
    }
    return true;
  }

  IdVector<NodeGroupId, std::optional<int>> priorities_;
};

}  // namespace

std::unique_ptr<Expander> ByPriority(const ExpanderInputs& inputs) {
  return std::make_unique<ByPriorityExpander>(inputs);
}

}  // namespace plimsoll::expanders
