#include "support/property.h"

#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace plimsoll::test {

void ForAll(const std::function<void()>& property) {
  EXPECT_TRUE(rc::check([&] {
    testing::TestPartResultArray failures;
    {
      const testing::ScopedFakeTestPartResultReporter reporter(&failures);
      property();
    }
    if (failures.size() > 0) RC_FAIL(testing::PrintToString(failures.GetTestPartResult(0)));
  }));
}

std::vector<Dice> DrawDice(int least, int most) {
  using Seeds = std::vector<std::uint32_t>;
  const auto seed =
      rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint32_t>()));
  std::vector<Dice> dice;
  dice.reserve(most);
  for (int i = 0; i < least; ++i) dice.emplace_back(*seed);
  for (const std::uint32_t each : *rc::gen::resize(most - least, rc::gen::container<Seeds>(seed))) {
    dice.emplace_back(each);
  }
  return dice;
}

}  // namespace plimsoll::test
