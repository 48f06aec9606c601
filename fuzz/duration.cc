#include <plimsoll/base/time.h>

#include "target.h"

namespace plimsoll {
namespace {

void Take(const std::string& text) {
  if (text.starts_with('@')) {
    const Time time = ParseTime(text.substr(1));
    fuzz::Require([&] { return ParseTime(FormatTime(time)) == time; });
    return;
  }
  const Duration duration = ParseDuration(text);
  fuzz::Require([&] { return ParseDuration(FormatDuration(duration)) == duration; });
}

}  // namespace
}  // namespace plimsoll

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return plimsoll::fuzz::Feed(data, size, plimsoll::Take);
}
