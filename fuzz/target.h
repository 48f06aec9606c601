#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

#include <plimsoll/base/input_error.h>

namespace plimsoll::fuzz {

// Bad input may throw InputError. Anything else that goes wrong is a finding.
inline int Feed(const std::uint8_t* data, std::size_t size, void (*take)(const std::string&)) {
  try {
    take(std::string(data, data + size));
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}

// What Plimsoll writes it must read, so here an InputError is a finding too.
void Require(auto holds) noexcept {
  if (holds()) return;
  std::fputs("what was written does not read back the same\n", stderr);
  std::abort();
}

}  // namespace plimsoll::fuzz
