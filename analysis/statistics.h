#pragma once

#include <span>

namespace plimsoll {

struct MeanWithMargin {
  double mean = 0;
  double margin = 0;  // Half the width of the confidence interval.
};

// The mean of at least one value, with Student's interval at a `confidence` such as 0.95.
MeanWithMargin MeanOf(std::span<const double> values, double confidence);

}  // namespace plimsoll
