#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <plimsoll/base/quantity.h>
#include <plimsoll/engine/apiserver/outline.h>
#include <plimsoll/formats/read/outliner.h>
#include <plimsoll/formats/read/pruning.h>

// Follows kubernetes/pkg/apis/core/v1/defaults.go and
// kubernetes/staging/src/k8s.io/api/core/v1/types.go.

namespace plimsoll {
namespace {

bool IsAnyOf(std::string_view key, std::initializer_list<std::string_view> keys) {
  return std::ranges::find(keys, key) != keys.end();
}

// Where a value is. The items of a list are at the list's own place.
struct FieldPlace {
  std::string_view holder;
  std::string_view key;
  bool counts = false;  // It is in the pod template, and Plimsoll does not keep it.

  bool IsInContainer() const { return holder == "containers" || holder == "initContainers"; }
};

// Whether the workload's message has this field of the template, so that no digest needs it.
bool IsKeptInMessage(const FieldPlace& place) {
  const auto [holder, key, counts] = place;
  if (holder == "spec") {
    return IsAnyOf(key,
                   {"activeDeadlineSeconds", "affinity", "hostNetwork", "nodeName", "nodeSelector",
                    "overhead", "preemptionPolicy", "priority", "priorityClassName", "resources",
                    "runtimeClassName", "schedulerName", "schedulingGates",
                    "terminationGracePeriodSeconds", "tolerations", "topologySpreadConstraints"});
  }
  if (place.IsInContainer()) return IsAnyOf(key, {"image", "restartPolicy"});
  if (holder == "resources") return key != "claims";
  if (holder == "ports") return key != "name";
  if (holder == "volumes") return IsAnyOf(key, {"emptyDir", "ephemeral"});
  if (holder == "metadata") return IsAnyOf(key, {"creationTimestamp", "labels"});
  if (holder == "annotations") return IsKeptAnnotation(key);
  return key == "$patch";  // A ControllerRevision's template has this directive.
}

// The key by which kubectl merges the list's items; empty if it replaces the list whole.
std::string_view MergeKeyAt(const FieldPlace& place) {
  const std::string_view key = place.key;
  if (IsAnyOf(key, {"containers", "env", "imagePullSecrets", "initContainers", "resourceClaims",
                    "schedulingGates", "volumes"})) {
    return "name";
  }
  if (key == "volumeMounts") return "mountPath";
  if (key == "ports") return "containerPort";
  if (key == "volumeDevices") return "devicePath";
  if (key == "hostAliases") return "ip";
  return key == "topologySpreadConstraints" ? "topologyKey" : "";
}

// A flexVolume's options and a gitRepo's address may hold credentials.
bool MayBeSecret(const FieldPlace& place) {
  return place.holder == "annotations" ||
         IsAnyOf(place.key, {"args", "command", "repository", "value", "volumeAttributes"}) ||
         (place.holder == "flexVolume" && place.key == "options");
}

// Whether an object at this place differs from an absent one even if it is empty.
bool CountsWhenEmpty(const FieldPlace& place) {
  if (place.key == "securityContext") return place.holder != "spec";
  return !IsAnyOf(place.key, {"annotations", "metadata", "options", "ports", "resources", "spec",
                              "template", "volumeAttributes"});
}

// Whether the API server stores the same for this value as for an absent one.
bool IsAsIfAbsent(const FieldPlace& place, std::string_view text) {
  struct Default {
    std::string_view holder;  // Empty for any.
    std::string_view key;
    std::string_view text;
  };
  static constexpr auto kDefaults = std::to_array<Default>({
      {"", "defaultMode", "420"},
      {"", "divisor", "0"},
      {"", "expirationSeconds", "3600"},
      {"", "failureThreshold", "3"},
      {"", "periodSeconds", "10"},
      {"", "successThreshold", "1"},
      {"", "terminationMessagePath", "/dev/termination-log"},
      {"", "terminationMessagePolicy", "File"},
      {"", "timeoutSeconds", "1"},
      {"azureDisk", "cachingMode", "ReadWrite"},
      {"azureDisk", "fsType", "ext4"},
      {"azureDisk", "kind", "Shared"},
      {"fieldRef", "apiVersion", "v1"},
      {"fileKeyRef", "optional", "false"},
      {"httpGet", "path", "/"},
      {"httpGet", "scheme", "HTTP"},
      {"iscsi", "iscsiInterface", "default"},
      {"rbd", "keyring", "/etc/ceph/keyring"},
      {"rbd", "pool", "rbd"},
      {"rbd", "user", "admin"},
      {"scaleIO", "fsType", "xfs"},
      {"scaleIO", "storageMode", "ThinProvisioned"},
      {"spec", "dnsPolicy", "ClusterFirst"},
      {"spec", "restartPolicy", "Always"},
  });
  const std::string_view key = place.key;
  if (place.holder == "annotations") return false;
  if (text.empty()) return true;
  // These fields are not pointers, so their zero is never stored.
  if (text == "false" && place.holder != "csi" &&
      IsAnyOf(key, {"chapAuthDiscovery", "chapAuthSession", "hostIPC", "hostPID", "readOnly",
                    "sslEnabled", "stdin", "stdinOnce", "tty"})) {
    return true;
  }
  if (text == "0" && IsAnyOf(key, {"failureThreshold", "initialDelaySeconds", "lun", "partition",
                                   "periodSeconds", "successThreshold", "timeoutSeconds"})) {
    return true;
  }
  return std::ranges::any_of(kDefaults, [&](const Default& each) {
    return each.key == key && each.text == text &&
           (each.holder.empty() || each.holder == place.holder);
  });
}

// The default is Always for an image whose tag is, or defaults to, `latest`.
std::string_view DefaultPullPolicy(std::string_view image) {
  const std::string_view name = image.substr(image.rfind('/') + 1);
  const bool is_latest = name.find(':') == std::string_view::npos ||
                         name.substr(0, name.find('@')).ends_with(":latest");
  return is_latest ? "Always" : "IfNotPresent";
}

void SetDigests(kube::Outline& outline, std::uint64_t of_all, std::uint64_t of_public) {
  if (of_all != 0) outline.set_digest(of_all);
  if (of_public != 0) outline.set_public_digest(of_public);
}

// Turns an outline into one value with the same digests.
void Collapse(kube::Outline& outline, bool is_secret) {
  const auto [of_all, of_public] = DigestsOf(outline);
  outline.clear_members();
  outline.clear_form();
  outline.clear_public_digest();
  SetDigests(outline, of_all, is_secret && of_all != 0 ? 1 : of_public);
}

void FillOutline(Json value, const FieldPlace& place, kube::Outline& outline);

void OutlineScalar(Json value, const FieldPlace& place, kube::Outline& outline) {
  const bool is_validated =
      place.key == "name" ? IsAnyOf(place.holder, {"ports", "volumeMounts"})
                          : IsAnyOf(place.key, {"maxSurge", "maxUnavailable", "restartPolicy"});
  if (is_validated && value.is_string() && place.holder != "annotations")
    outline.set_text(std::string(AsText(value)));
  if (!place.counts) return;
  std::string text = ScalarText(value);
  if (place.key == "divisor" && place.holder == "resourceFieldRef")
    text = WithinField("divisor", [&] { return Quantity::Parse(text).ToString(); });
  if (IsAsIfAbsent(place, text)) return;
  const std::uint64_t digest = XXH3_64bits(text.data(), text.size());
  SetDigests(outline, digest, digest);
}

void OutlineObject(Json object, const FieldPlace& place, kube::Outline& outline) {
  outline.set_form(kube::Outline::OBJECT);
  if (place.counts && CountsWhenEmpty(place)) SetDigests(outline, 1, 1);
  for (const auto [key, value] : AsObject(object)) {
    FieldPlace inner{place.key, key};
    inner.counts =
        place.counts ? !IsKeptInMessage(inner) : place.key == "spec" && key == "template";
    if (key == "imagePullPolicy" || key == "pullPolicy") {
      const std::string_view image = TextAt(object, key == "pullPolicy" ? "reference" : "image");
      inner.counts = inner.counts && TextAt(object, key) != DefaultPullPolicy(image);
    }
    kube::Outline& member = *outline.add_members();
    member.set_key(std::string(key));
    FillOutline(value, inner, member);
    // Of a field that the message has, only a null or a text for validation is needed.
    const bool is_needed = inner.counts || key == "imagePullPolicy" || member.has_text() ||
                           member.members_size() > 0 || member.form() == kube::Outline::REMOVED;
    if (!is_needed) outline.mutable_members()->RemoveLast();
  }
}

void OutlineList(JsonArray items, const FieldPlace& place, kube::Outline& outline) {
  const std::string_view merge_key = MergeKeyAt(place);
  if (merge_key.empty() && items.size() == 0) outline.set_form(kube::Outline::REMOVED);
  if (merge_key.empty() && (items.size() == 0 || !place.counts)) return;
  outline.set_form(kube::Outline::LIST);
  for (const Json item : items) {
    if (item.is_null()) continue;
    kube::Outline& member = *outline.add_members();
    if (Json key; !merge_key.empty() && item[merge_key].get(key) == simdjson::SUCCESS)
      member.set_key(ScalarText(key));
    FillOutline(item, place, member);
    if (item.is_string() && AsText(item).empty()) SetDigests(member, 1, 1);
  }
  if (merge_key.empty()) Collapse(outline, /*is_secret=*/false);
}

void FillOutline(Json value, const FieldPlace& place, kube::Outline& outline) {
  if (value.is_null()) {
    outline.set_form(kube::Outline::REMOVED);
    return;
  }
  if (value.is_object()) {
    OutlineObject(value, place, outline);
  } else if (value.is_array()) {
    OutlineList(AsArray(value), place, outline);
  } else {
    OutlineScalar(value, place, outline);
  }
  if (!place.counts || outline.form() == kube::Outline::REMOVED) return;
  // An environment that is not written as a list of variables still holds their values.
  const bool is_odd_environment =
      place.key == "env" && place.IsInContainer() && !value.is_array() && outline.key() == "env";
  if (MayBeSecret(place) || is_odd_environment) Collapse(outline, /*is_secret=*/true);
  // Not even whether a variable's value is empty may show.
  if (place.key == "value") outline.clear_public_digest();
}

}  // namespace

kube::Outline OutlineOfSpec(JsonObject workload) {
  kube::Outline outline;
  if (Json spec; workload["spec"].get(spec) == simdjson::SUCCESS)
    FillOutline(spec, {.key = "spec"}, outline);
  return outline;
}

}  // namespace plimsoll
