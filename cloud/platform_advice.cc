#include <algorithm>
#include <string_view>

#include <fmt/format.h>

#include <plimsoll/base/text.h>
#include <plimsoll/cloud/location.h>
#include <plimsoll/cloud/platform_advice.h>
#include <plimsoll/cloud/platform_table.h>
#include <plimsoll/cloud/platforms.h>

namespace plimsoll {

std::optional<PlatformSetting> SettingOn(Platform platform, const Setting& setting) {
  const PlatformTraits& traits = TraitsOf(platform);
  const auto open = std::ranges::find(traits.open_flags, setting.flag, &OpenFlag::flag);
  if (open == traits.open_flags.end()) return std::nullopt;
  const std::size_t colon = setting.value.find(':');
  const std::string name =
      fmt::format(fmt::runtime(open->spelling), fmt::arg("flag", setting.flag),
                  fmt::arg("value", setting.value), fmt::arg("min", setting.value.substr(0, colon)),
                  fmt::arg("max", setting.value.substr(colon + 1)));
  return PlatformSetting{name, fmt::format(fmt::runtime(traits.flag_command), name)};
}

std::string ResizeCommandOn(Platform platform, const Dictionary& dictionary, const NodeGroup& group,
                            int min_size, int max_size) {
  if (platform == Platform::kNone) return "";
  const PlatformTraits& traits = TraitsOf(platform);
  if (const Symbol pool = group.member_labels.Get(dictionary.Find(traits.pool_label))) {
    return fmt::format(fmt::runtime(traits.resize_command),
                       fmt::arg("pool", ShellWord(dictionary[pool])), fmt::arg("min", min_size),
                       fmt::arg("max", max_size), fmt::arg("total", group.totals ? "total-" : ""));
  }
  if (platform != Platform::kEks || group.provider_name.empty()) return "";
  return fmt::format("aws autoscaling update-auto-scaling-group {} --min-size {} --max-size {}",
                     ShellWord("--auto-scaling-group-name=" + group.provider_name), min_size,
                     max_size);
}

std::string ListingCommandOn(Platform platform, const Cluster& cluster) {
  // Other clusters on AWS, such as those of kOps, have Auto Scaling groups too.
  const auto is_on_aws = [&](const Node& node) {
    return cluster.dictionary[node.provider_id].starts_with("aws:");
  };
  if (platform == Platform::kNone && std::ranges::any_of(cluster.nodes, is_on_aws)) {
    platform = Platform::kEks;
  }
  std::string command(TraitsOf(platform).listing_command);
  const std::string region = RegionOfNodes(cluster);
  if (platform == Platform::kEks && !region.empty()) command += " --region " + ShellWord(region);
  return command;
}

}  // namespace plimsoll
