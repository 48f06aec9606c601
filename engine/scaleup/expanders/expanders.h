#pragma once

#include <memory>

#include <plimsoll/engine/scaleup/expander.h>

namespace plimsoll::expanders {

using Factory = std::unique_ptr<Expander>(const ExpanderInputs& inputs);

// It also breaks the ties that every other leaves.
Factory AtRandom;

// The base of the built-in expanders.
class BuiltIn : public Expander {
 public:
  explicit BuiltIn(const ExpanderInputs& inputs) : inputs_(inputs) {}

 protected:
  ExpanderInputs inputs_;
};

}  // namespace plimsoll::expanders
