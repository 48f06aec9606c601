#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <plimsoll/formats/read/json_values.h>

// The steps that digests of JSON values are built from.
namespace plimsoll {

// Template digests are saved in files, so the hash must be one that never changes. 0 stands for
// "empty".
using Digest = std::uint64_t;

inline Digest Under(std::string_view key, Digest value) {
  return value == 0 ? 0 : XXH3_64bits_withSeed(key.data(), key.size(), value);
}

// The digest of a list, from those of its elements. Empty ones are left out.
Digest Sequence(Json list, auto digest_of) {
  JsonArray elements;
  if (list.get(elements) != simdjson::SUCCESS) return 0;
  Digest digest = 0;
  for (const Json element : elements) {
    if (const Digest own = digest_of(element))
      digest = XXH3_64bits_withSeed(&own, sizeof own, digest);
  }
  return digest;
}

inline Digest DigestOfValue(Json value) {
  switch (value.type()) {
    case simdjson::dom::element_type::STRING: {
      const std::string_view text = value.get_string().value_unsafe();
      return text.empty() ? 0 : Under(text, 1);
    }
    case simdjson::dom::element_type::OBJECT: {
      Digest sum = 0;
      for (const auto member : AsObject(value))
        sum += Under(member.key, DigestOfValue(member.value));
      return sum;
    }
    case simdjson::dom::element_type::ARRAY:
      return Sequence(value, DigestOfValue);
    case simdjson::dom::element_type::BOOL:
      return value.get_bool().value_unsafe() ? 2 : 3;
    case simdjson::dom::element_type::NULL_VALUE:
      return 0;
    default:
      return std::bit_cast<Digest>(value.get_double().value_unsafe()) + 4;
  }
}

}  // namespace plimsoll
