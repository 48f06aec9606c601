#include <algorithm>
#include <cmath>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/engine/planning/optimizer/habits.h>
#include <plimsoll/engine/planning/optimizer/shortlist.h>

namespace plimsoll {
namespace {

// Such a machine cannot keep up the CPU that it advertises.
bool IsBurstable(const InstanceType& type) {
  const std::string name = Lowercase(type.name);
  switch (type.platform()) {
    case Platform::kAws:
      return name[0] == 't' && name[1] >= '0' && name[1] <= '9';
    case Platform::kGcp:
      return name.ends_with("-micro") || name.ends_with("-small") || name.ends_with("-medium");
    case Platform::kAzure:
      return name.starts_with("standard_b");
    case Platform::kUnknown:
      break;
  }
  return false;
}

// Azure's sizes for graphics are mostly slices, which its catalog counts as whole.
bool MayShareItsGpu(const InstanceType& type) {
  const std::string name = Lowercase(type.name);
  return type.gpus != std::floor(type.gpus) || name.starts_with("standard_nv") ||
         name.starts_with("standard_ng");
}

bool IsOfFamily(const InstanceType& type, const std::string& pattern) {
  const std::string wanted = Lowercase(pattern);
  return std::ranges::any_of(
      std::array{Lowercase(FamilyOf(type)), Lowercase(type.name)}, [&](const std::string& name) {
        return wanted.ends_with('*') ? name.starts_with(wanted.substr(0, wanted.size() - 1))
                                     : name == wanted;
      });
}

void CheckFamilies(const Catalog& catalog, const char* flag,
                   const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    if (std::ranges::any_of(catalog.types(),
                            [&](const InstanceType& type) { return IsOfFamily(type, pattern); }))
      continue;
    std::vector<std::string> families;
    for (const InstanceType& type : catalog.types()) families.push_back(FamilyOf(type));
    throw InputError(
        flag, "the catalog has no family " + Quoted(pattern) + Suggestion(pattern, families));
  }
}

bool IsWanted(const InstanceType& type, const OptimizeQuestion& question) {
  const auto is_its = [&](const std::string& pattern) { return IsOfFamily(type, pattern); };
  const double gib = type.memory_mib / 1024;
  return (question.families.empty() || std::ranges::any_of(question.families, is_its)) &&
         std::ranges::none_of(question.exclude_families, is_its) &&
         (question.allow_burstable || !IsBurstable(type)) &&
         (!question.families.empty() || !MayShareItsGpu(type)) && type.vcpu >= question.min_cpu &&
         type.vcpu <= question.max_cpu.value_or(type.vcpu) && gib >= question.min_memory_gib &&
         gib <= question.max_memory_gib.value_or(gib);
}

}  // namespace

std::vector<const InstanceType*> ShortlistTypes(const Catalog& catalog,
                                                const OptimizeQuestion& question) {
  CheckFamilies(catalog, "--families", question.families);
  CheckFamilies(catalog, "--exclude-families", question.exclude_families);
  std::vector<const InstanceType*> types;
  for (const InstanceType& type : catalog.types()) {
    if (type.on_demand_usd > 0 || type.spot_usd > 0) types.push_back(&type);
  }
  if (types.empty()) throw InputError("--catalog", "it has no instance type with a price");
  std::erase_if(types, [&](const InstanceType* type) { return !IsWanted(*type, question); });
  if (types.empty()) {
    throw InputError("--catalog",
                     "none of its types passes the filters; burstable ones need --allow-burstable");
  }
  return types;
}

}  // namespace plimsoll
