#include <algorithm>
#include <array>
#include <initializer_list>
#include <string_view>
#include <utility>

#include <plimsoll/formats/read/format1_digest.h>
#include <plimsoll/formats/read/json_digest.h>
#include <plimsoll/formats/read/pruning.h>

// Do not change what this file computes: its digests must equal those in saved files.
namespace plimsoll {

namespace {

// Whether the member has its default value, so that the API server may have added or dropped it.
bool IsServerDefault(std::string_view key, Json value) {
  static constexpr auto kDefaults = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"apiVersion", R"("v1")"},
      {"defaultMode", "420"},
      {"divisor", R"("0")"},
      {"dnsPolicy", R"("ClusterFirst")"},
      {"expirationSeconds", "3600"},
      {"failureThreshold", "3"},
      {"initialDelaySeconds", "0"},
      {"path", R"("/")"},
      {"periodSeconds", "10"},
      {"readOnly", "false"},
      {"scheme", R"("HTTP")"},
      {"successThreshold", "1"},
      {"timeoutSeconds", "1"},
  });
  return std::ranges::any_of(kDefaults, [&](const auto& each) {
    return each.first == key && each.second == simdjson::minify(value);
  });
}

Digest DigestAsWritten(Json value, SecretValues values);

Digest DigestOfMember(std::string_view key, Json value, SecretValues values) {
  if (IsServerDefault(key, value)) return 0;
  if (values == SecretValues::kLeftOut && key == "value") return 0;
  const Digest digest = DigestAsWritten(value, values);
  const bool only_presence_counts =
      values == SecretValues::kLeftOut &&
      (key == "command" || key == "args" || key == "volumeAttributes");
  return Under(key, only_presence_counts && digest != 0 ? 1 : digest);
}

Digest DigestAsWritten(Json value, SecretValues values) {
  if (value.is_array())
    return Sequence(value, [&](Json each) { return DigestAsWritten(each, values); });
  if (!value.is_object()) return DigestOfValue(value);
  Digest sum = 0;
  for (const auto [key, member] : AsObject(value)) sum += DigestOfMember(key, member, values);
  return sum;
}

Digest DigestOfMembers(Json object, SecretValues values,
                       std::initializer_list<std::string_view> keys) {
  Digest sum = 0;
  for (const std::string_view key : keys) {
    Json member;
    if (object[key].get(member) == simdjson::SUCCESS) sum += DigestOfMember(key, member, values);
  }
  return sum;
}

// The default is Always for an image whose tag is, or defaults to, `latest`.
Digest DigestOfPullPolicy(Json container) {
  const std::string_view image = TextAt(container, "image");
  const std::string_view name = image.substr(image.rfind('/') + 1);
  const bool is_latest = name.find(':') == std::string_view::npos ||
                         name.substr(0, name.find('@')).ends_with(":latest");
  const std::string_view policy = TextAt(container, "imagePullPolicy");
  return policy.empty() || policy == (is_latest ? "Always" : "IfNotPresent") ? 0 : Under(policy, 1);
}

Digest DigestOfUnkeptContainer(Json container, SecretValues values) {
  return DigestOfPullPolicy(container) +
         DigestOfMembers(
             container, values,
             {"command", "args", "workingDir", "env", "envFrom", "volumeMounts", "livenessProbe",
              "readinessProbe", "startupProbe", "lifecycle", "securityContext"});
}

Digest DigestOfUnkeptVolume(Json volume, SecretValues values) {
  return DigestOfMembers(
      volume, values,
      {"configMap", "secret", "projected", "hostPath", "csi", "nfs", "downwardAPI"});
}

Digest DigestOfUnkeptSpec(Json spec, SecretValues values) {
  // The API server copies either name of this field to the other.
  std::string_view account = TextAt(spec, "serviceAccountName");
  if (account.empty()) account = TextAt(spec, "serviceAccount");
  return (account.empty() ? 0 : Under(account, 1)) +
         DigestOfMembers(spec, values,
                         {"automountServiceAccountToken", "dnsConfig", "dnsPolicy",
                          "enableServiceLinks", "hostAliases", "imagePullSecrets", "readinessGates",
                          "securityContext", "shareProcessNamespace", "subdomain"});
}

}  // namespace

std::uint64_t DigestOfTemplate(JsonObject workload, SecretValues values) {
  Json pod;
  if (workload["spec"]["template"].get(pod) != simdjson::SUCCESS &&
      workload["spec"]["jobTemplate"]["spec"]["template"].get(pod) != simdjson::SUCCESS) {
    return 0;
  }
  const auto of_list = [&](std::string_view key, auto digest_of) -> Digest {
    Json list;
    if (pod["spec"][key].get(list) != simdjson::SUCCESS) return 0;
    return Under(key, Sequence(list, [&](Json each) { return digest_of(each, values); }));
  };
  Digest sum = of_list("containers", DigestOfUnkeptContainer) +
               of_list("initContainers", DigestOfUnkeptContainer) +
               of_list("volumes", DigestOfUnkeptVolume);
  if (Json spec; pod["spec"].get(spec) == simdjson::SUCCESS)
    sum += DigestOfUnkeptSpec(spec, values);
  if (JsonObject annotations;
      pod["metadata"]["annotations"].get(annotations) == simdjson::SUCCESS) {
    for (const auto [key, value] : annotations) {
      if (IsKeptAnnotation(key)) continue;
      // Helm charts put the checksum of a Secret in an annotation.
      const Digest digest = DigestOfValue(value);
      sum += Under(key, values == SecretValues::kLeftOut && digest != 0 ? 1 : digest);
    }
  }
  return sum;
}

}  // namespace plimsoll
