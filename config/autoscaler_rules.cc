#include <array>

#include <fmt/core.h>

#include <plimsoll/base/text.h>
#include <plimsoll/config/autoscaler_rules.h>

namespace plimsoll {
namespace {

struct RuleChange {
  int since_minor;
  bool AutoscalerRules::* rule;
};

// Every difference from 1.31, and the release from which it holds.
constexpr auto kRuleChanges = std::to_array<RuleChange>({
    {33, &AutoscalerRules::counts_resizes},
    {33, &AutoscalerRules::removes_nodes_at_threshold},
    {33, &AutoscalerRules::refuses_missing_allocatable},
    {33, &AutoscalerRules::evicts_old_system_pods},
    {33, &AutoscalerRules::taints_node_in_simulation},
    {34, &AutoscalerRules::counts_pod_level_resources},
    {34, &AutoscalerRules::counts_sidecar_ports},
    {34, &AutoscalerRules::loose_namespace_selectors},
    {34, &AutoscalerRules::sizes_pods_by_whole_request},
    {34, &AutoscalerRules::retries_hostname_spread},
    {34, &AutoscalerRules::stops_at_node_limit},
    {34, &AutoscalerRules::equivalence_ignores_env},
    {34, &AutoscalerRules::avoids_draining_templates},
    {34, &AutoscalerRules::templates_follow_snapshot},
    {34, &AutoscalerRules::labels_templates},
    {34, &AutoscalerRules::finds_unneeded_after_scale_up},
    {35, &AutoscalerRules::loops_frequently},
    {35, &AutoscalerRules::removes_without_waiting},
    {35, &AutoscalerRules::has_startup_and_scheduler_flags},
    {36, &AutoscalerRules::waits_for_completion},
    {37, &AutoscalerRules::binds_nominated_pods_first},
});

}  // namespace

std::optional<AutoscalerVersion> AutoscalerVersion::Parse(std::string_view text) {
  if (text.starts_with('v')) text.remove_prefix(1);
  if (!text.starts_with("1.")) return std::nullopt;
  text.remove_prefix(2);
  const std::optional<int> minor = ParseInteger<int>(text.substr(0, text.find_first_of(".-+")));
  if (!minor) return std::nullopt;
  return AutoscalerVersion{*minor};
}

std::string AutoscalerVersion::ToString() const { return fmt::format("1.{}", minor); }

AutoscalerRules AutoscalerRules::Of(AutoscalerVersion version) {
  AutoscalerRules rules;
  for (const auto& [since_minor, rule] : kRuleChanges) rules.*rule = version.minor >= since_minor;
  return rules;
}

}  // namespace plimsoll
