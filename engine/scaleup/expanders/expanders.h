#pragma once

#include <memory>

#include <plimsoll/engine/scaleup/expander.h>

// Each is in the file of its name.
namespace plimsoll::expanders {

std::unique_ptr<Expander> LeastWaste(const ExpanderInputs& inputs);
std::unique_ptr<Expander> MostPods(const ExpanderInputs& inputs);
std::unique_ptr<Expander> LeastNodes(const ExpanderInputs& inputs);
std::unique_ptr<Expander> ByPriority(const ExpanderInputs& inputs);
std::unique_ptr<Expander> ByPrice(const ExpanderInputs& inputs);
std::unique_ptr<Expander> AtRandom(const ExpanderInputs& inputs);

// The base of the built-in expanders.
class BuiltIn : public Expander {
 public:
  explicit BuiltIn(const ExpanderInputs& inputs) : inputs_(inputs) {}

 protected:
  ExpanderInputs inputs_;
};

}  // namespace plimsoll::expanders
