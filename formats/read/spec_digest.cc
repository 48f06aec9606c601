#include <algorithm>
#include <vector>

#include <plimsoll/formats/read/json_digest.h>
#include <plimsoll/formats/read/spec_digest.h>

namespace plimsoll {
namespace {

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
