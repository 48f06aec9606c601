#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace plimsoll {

enum class Platform : std::uint8_t { kUnknown, kAws, kGcp, kAzure };

// A row of a catalog, under its columns' names. Empty or absent means unknown. Prices are list
// prices in dollars an hour: prices.h says what the user pays.
struct InstanceType {
  std::string name;
  std::string arch = "amd64";
  double vcpu = 0;        // As billed, so a shared core is a fraction.
  double memory_mib = 0;  // As advertised.
  double gpus = 0;
  std::string gpu_model;
  std::string gpu_maker;
  std::string family;
  std::string category;
  std::string generation;

  std::optional<int> max_pods;
  std::optional<double> allocatable_cpu_milli;
  std::optional<double> allocatable_memory_mib;

  std::optional<double> on_demand_usd;
  std::optional<double> spot_usd;  // From `spot_saving_percent`, where only that is given.
  std::string spot_interruption;   // The share reclaimed in a month: "<5%", "5-10%", ">20%".

  // By the form of the name: m6i.large, n2-standard-4, Standard_D4s_v5.
  Platform platform() const;

  friend bool operator==(const InstanceType&, const InstanceType&) = default;
};

// Instance types, in the order in which they were listed.
class Catalog {
 public:
  // A type that is there already is replaced.
  void Put(InstanceType type);

  // Null if there is none. Letter case does not count: Azure's own tools disagree on it.
  const InstanceType* Find(std::string_view name) const;
  std::span<const InstanceType> types() const { return types_; }

 private:
  std::vector<InstanceType> types_;
  std::map<std::string, std::size_t, std::less<>> places_;
};

}  // namespace plimsoll
