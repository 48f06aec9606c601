#include <algorithm>
#include <array>
#include <string_view>

#include <plimsoll/base/text.h>
#include <plimsoll/config/run_options.h>

namespace plimsoll {
namespace {

void SetKubernetesVersion(RunOptions& options, std::string_view text) {
  options.kubernetes_minor = ParseMinorVersion(text);
  if (!options.kubernetes_minor) ThrowIsNot(text, "a release such as 1.36");
}

void SetPlatform(RunOptions& options, std::string_view text) {
  const auto* found = std::ranges::find(kPlatformFlagValues, Lowercase(text));
  if (found == kPlatformFlagValues.end()) ThrowIsNot(text, "eks, gke, aks, openshift or none");
  options.platform = static_cast<Platform>(found - kPlatformFlagValues.begin());
}

}  // namespace

FlagTable<RunOptions> RunFlags() {
  using enum Flag::Owner;
  using enum Flag::Use;
  static constexpr auto kRows = std::to_array<FlagRow<RunOptions>>({
      {{"now", kPlimsoll, kValue, "TIME",
        "The present, for ages [two minutes after the newest time in the input]"},
       Sets<&RunOptions::now>},
      {{"seed", kPlimsoll, kValue, "N", "Breaks the ties that the real components break at random"},
       Sets<&RunOptions::seed>},
      {{"kubernetes-version", kPlimsoll, kValue, "X.Y",
        "The Kubernetes release to model [the newest kubelet's version]"},
       SetKubernetesVersion},
      {{"platform", kPlimsoll, kValue, "NAME",
        "Whose defaults apply: eks, gke, aks, openshift or none [told from the nodes]"},
       SetPlatform},
  });
  return kRows;
}

}  // namespace plimsoll
