#include <algorithm>
#include <bit>
#include <vector>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <plimsoll/formats/read/spec_digest.h>

namespace plimsoll {
namespace {

// Digests are saved in files, so the hash must be one that never changes. 0 stands for "empty".
using Digest = std::uint64_t;

Digest Under(std::string_view key, Digest value) {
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

Digest DigestOfValue(Json value) {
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

class SpecDigester {
 public:
  SpecDigest Of(JsonObject spec) {
    Json volumes;
    if (spec["volumes"].get(volumes) == simdjson::SUCCESS) {
      digest_.without_env =
          Under("volumes", Sequence(volumes, [&](Json each) { return OfVolume(each); }));
    }
    for (const auto [key, value] : spec) {
      if (key == "containers" || key == "initContainers") {
        digest_.without_env +=
            Under(key, Sequence(value, [&](Json each) { return OfContainer(each); }));
      } else if (key != "volumes" && key != "nodeName" && key != "hostname") {
        digest_.without_env += Under(key, DigestOfValue(value));
      }
    }
    return digest_;
  }

 private:
  Digest OfVolume(Json volume) {
    if (volume["projected"].error() != simdjson::SUCCESS) return DigestOfValue(volume);
    projected_.push_back(TextAt(volume, "name"));
    return 0;
  }

  Digest OfMount(Json mount) const {
    return std::ranges::count(projected_, TextAt(mount, "name")) > 0 ? 0 : DigestOfValue(mount);
  }

  Digest OfContainer(Json container) {
    if (!container.is_object()) return 0;
    Digest sum = 0;
    for (const auto [key, value] : AsObject(container)) {
      if (key == "env") {
        digest_.env += Under(TextAt(container, "name"), DigestOfValue(value));
      } else if (key == "volumeMounts") {
        sum += Under(key, Sequence(value, [&](Json each) { return OfMount(each); }));
      } else {
        sum += Under(key, DigestOfValue(value));
      }
    }
    return sum;
  }

  SpecDigest digest_;
  std::vector<std::string_view> projected_;
};

}  // namespace

SpecDigest DigestOfSpec(JsonObject spec) { return SpecDigester().Of(spec); }

}  // namespace plimsoll
