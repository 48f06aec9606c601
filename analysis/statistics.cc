#include <cmath>

#include <boost/math/distributions/students_t.hpp>

#include <plimsoll/analysis/statistics.h>

namespace plimsoll {

MeanWithMargin MeanOf(std::span<const double> values, double confidence) {
  // Values are taken relative to the first, so that equal values give an exact mean and no margin.
  const auto count = static_cast<double>(values.size());
  double offset = 0;
  for (const double value : values) offset += (value - values[0]) / count;
  double squares = 0;
  for (const double value : values) squares += std::pow(value - values[0] - offset, 2);
  if (squares == 0) return {values[0] + offset};
  const double t = boost::math::quantile(boost::math::students_t(count - 1), (1 + confidence) / 2);
  return {values[0] + offset, t * std::sqrt(squares / (count - 1) / count)};
}

}  // namespace plimsoll
