#include <plimsoll/base/quantity.h>

#include "target.h"

namespace plimsoll {
namespace {

void Take(const std::string& text) {
  const Quantity quantity = Quantity::Parse(text);
  fuzz::Require([&] { return Quantity::Parse(quantity.ToString()) == quantity; });
  const std::int64_t millis = quantity.Millis();
  fuzz::Require([&] { return Quantity::FromMillis(millis) == quantity; });
}

}  // namespace
}  // namespace plimsoll

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return plimsoll::fuzz::Feed(data, size, plimsoll::Take);
}
