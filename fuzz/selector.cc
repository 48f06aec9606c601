#include <plimsoll/cluster/matching.h>
#include <plimsoll/cluster/selector_text.h>

#include "target.h"

namespace plimsoll {
namespace {

void Take(const std::string& text) {
  Dictionary dictionary;
  Matches(dictionary, ParseSelector(text, dictionary), Node());
}

}  // namespace
}  // namespace plimsoll

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return plimsoll::fuzz::Feed(data, size, plimsoll::Take);
}
