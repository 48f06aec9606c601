#include <iostream>

#include <plimsoll/plimsoll.h>

namespace {

// Grows the group with the smallest nodes, so that the loss of one takes few pods with it.
class SmallestNodes final : public plimsoll::Expander {
 public:
  explicit SmallestNodes(const plimsoll::ExpanderInputs& inputs) : snapshot_(inputs.snapshot) {}

  void Narrow(std::vector<const plimsoll::ScaleUpOption*>& options) override {
    plimsoll::KeepLowest(options, [&](const auto& option) { return CpuOf(option); });
  }

  std::string Describe(const plimsoll::ScaleUpOption& option) const override {
    return "has " + std::to_string(CpuOf(option)) + "m of CPU";
  }

 private:
  std::int64_t CpuOf(const plimsoll::ScaleUpOption& option) const {
    return plimsoll::AmountOf(snapshot_.dictionary()[option.node.allocatable], plimsoll::kCpu);
  }

  const plimsoll::Snapshot& snapshot_;
};

}  // namespace

int main() try {
  plimsoll::ClusterDraft draft;
  draft.AddNodeGroup(
      {.node = {.name = "small", .allocatable = {{"cpu", "4"}}}, .hourly_price = 0.2});
  draft.AddNodeGroup(
      {.node = {.name = "large", .allocatable = {{"cpu", "12"}}}, .hourly_price = 0.5});
  for (const char* name : {"a", "b", "c", "d"})
    draft.AddPod({.name = name, .requests = {{"cpu", "3"}}});

  plimsoll::Request request{.settings = {{"expander", "smallest-nodes"}}};
  request.plugins.expanders.Add("smallest-nodes", [](const plimsoll::ExpanderInputs& inputs) {
    return std::make_unique<SmallestNodes>(inputs);
  });
  std::cout << plimsoll::ToTable(plimsoll::Plan(draft.Build(), request).result);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
