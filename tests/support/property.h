#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <string>
#include <vector>

#include <plimsoll/base/random.h>

// Property tests. RapidCheck draws one seed for each object of a world and each step taken in it,
// so it shrinks a failing case by leaving objects and steps out.
namespace plimsoll::test {

// Makes all the choices about one object or step.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : random_(seed) {}

  // Both ends included.
  int Between(int least, int most) {
    return least + static_cast<int>(random_.Below(static_cast<std::size_t>(most - least) + 1));
  }
  bool OneIn(int count) { return Between(1, count) == 1; }
  std::string Pick(std::initializer_list<const char*> texts) { return From(texts); }
  // `items` is not empty.
  auto From(const auto& items) -> std::remove_cvref_t<decltype(*items.begin())> {
    return *std::next(items.begin(), Between(0, static_cast<int>(items.size()) - 1));
  }

 private:
  Random random_;
};

// Runs `property` on many cases. It checks with GoogleTest's macros, and the smallest case that
// fails is reported.
void ForAll(const std::function<void()>& property);

// Inside a property: from `least` to `most` dice.
std::vector<Dice> DrawDice(int least, int most);

}  // namespace plimsoll::test
