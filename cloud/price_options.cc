#include <algorithm>

#include <plimsoll/base/text.h>
#include <plimsoll/cloud/price_options.h>

namespace plimsoll {
namespace {

void SetRates(PriceOptions& options, std::string_view text) {
  Rates& value = options.rates;
  using Named = std::pair<std::string_view, double Rates::*>;
  constexpr auto kRates = std::to_array<Named>({{"cpu", &Rates::core},
                                                {"memory", &Rates::gibibyte},
                                                {"gpu", &Rates::gpu},
                                                {"spot", &Rates::spot_factor}});
  for (const std::string_view item : Split(text, ",")) {
    const std::size_t separator = item.find_first_of(":=");
    const auto* rate =
        std::ranges::find(kRates, Lowercase(Trim(item.substr(0, separator))), &Named::first);
    if (separator == std::string_view::npos || rate == kRates.end()) {
      ThrowIsNot(item, "one of cpu:DOLLARS, memory:DOLLARS, gpu:DOLLARS and spot:FACTOR");
    }
    ReadFlagValue(Trim(item.substr(separator + 1)), value.*rate->second);
    if (value.*rate->second > 1e6) ThrowIsNot(item, "a rate of at most 1,000,000");
  }
}

void AddCatalog(PriceOptions& options, std::string_view path) {
  options.catalogs.emplace_back(path);
}

void SetPriceRegion(PriceOptions& options, std::string_view text) {
  options.region = Lowercase(text);
  if (text.empty() || options.region.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") !=
                          std::string::npos) {
    ThrowIsNot(text, "a region, such as us-east-1, us-central1 or eastus");
  }
}

template <double Rates::* Member>
void SetDiscount(PriceOptions& options, std::string_view text) {
  const std::optional<double> percent =
      ParseNumber(text.ends_with('%') ? text.substr(0, text.size() - 1) : text);
  if (!percent || *percent < 0 || *percent >= 100) {
    throw InputError(Quoted(text) + " is not a percentage from 0 to below 100");
  }
  options.rates.*Member = *percent;
}

}  // namespace

FlagTable<PriceOptions> PriceFlags() {
  using enum Flag::Owner;
  using enum Flag::Use;
  static constexpr auto kRows = std::to_array<FlagRow<PriceOptions>>({
      {{"catalog", kPlimsoll, kList, "FILE",
        "Instance types and prices: a CSV file or a provider's list. Repeatable"},
       AddCatalog},
      {{"region", kPlimsoll, kValue, "REGION",
        "The region whose catalog prices apply [the nodes' region]"},
       SetPriceRegion},
      {{"discount", kPlimsoll, kValue, "PERCENT", "Your discount on all list prices [0]"},
       SetDiscount<&Rates::discount_percent>},
      {{"on-demand-discount", kPlimsoll, kValue, "PERCENT",
        "A further discount on all but spot nodes, as from a savings plan [0]"},
       SetDiscount<&Rates::on_demand_discount_percent>},
      {{"rates", kPlimsoll, kValue, "RATES",
        "Hourly dollars for nodes without a price [cpu:0.033,memory:0.004,gpu:0.8,spot:0.35]"},
       SetRates},
  });
  return kRows;
}

}  // namespace plimsoll
