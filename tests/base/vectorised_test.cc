#include <gtest/gtest.h>

#include <plimsoll/base/limits.h>
#include <plimsoll/base/random.h>
#include <plimsoll/base/vectorised.h>

namespace plimsoll::test {
namespace {

TEST(Quotient, IsExactOnEitherSideOfAMultiple) {
  Random random(1);
  for (int i = 0; i < 100'000; ++i) {
    const auto divisor = static_cast<std::int64_t>(random.Below(limits::kAmount >> (i % 53))) + 1;
    const std::int64_t multiple = divisor * (1 + (i % 100));
    for (const std::int64_t dividend : {multiple - 1, multiple, multiple + 1}) {
      ASSERT_EQ(Quotient(dividend, divisor), dividend / divisor) << dividend << " / " << divisor;
    }
  }
}

}  // namespace
}  // namespace plimsoll::test
