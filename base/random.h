#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <utility>
#include <vector>

namespace plimsoll {

// Breaks the ties that the real components break at random. The standard fixes the engine's output
// but not its distributions', so the same seed draws the same everywhere only without those.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  // From 0 up to but excluding `bound`, which is above 0.
  std::size_t Below(std::size_t bound) { return bound == 1 ? 0 : engine_() % bound; }

  // Above 0, and up to 1.
  double Fraction() { return static_cast<double>((engine_() >> 11) + 1) * 0x1p-53; }

  template <typename Item>
  void Shuffle(std::vector<Item>& items) {
    for (std::size_t left = items.size(); left > 1; --left) {
      std::swap(items[left - 1], items[Below(left)]);
    }
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace plimsoll
