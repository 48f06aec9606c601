#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/limits.h>
#include <plimsoll/base/stop.h>
#include <plimsoll/base/text.h>
#include <plimsoll/formats/prices/price_sheet.h>

namespace plimsoll {
void Overlay(const InstanceType& type, Catalog& catalog) {
  const InstanceType* known = catalog.Find(type.name);
  if (known == nullptr) return catalog.Put(type);
  InstanceType joined = *known;
  const auto take = [&]<typename Value>(Value InstanceType::* member) {
    if (type.*member != Value()) joined.*member = type.*member;
  };
  // What was allocatable of one size says nothing of another.
  if (type.vcpu > 0 && type.vcpu != joined.vcpu) joined.allocatable_cpu_milli.reset();
  if (type.memory_mib > 0 && type.memory_mib != joined.memory_mib)
    joined.allocatable_memory_mib.reset();
  // A list that names no model counts a slice of a GPU as a whole one.
  if (!type.gpu_model.empty() || joined.gpu_model.empty()) take(&InstanceType::gpus);
  using Type = InstanceType;
  [&](auto... members) {
    (take(members), ...);
  }(&Type::arch, &Type::vcpu, &Type::memory_mib, &Type::gpu_model, &Type::gpu_maker, &Type::family,
    &Type::category, &Type::generation, &Type::max_pods, &Type::allocatable_cpu_milli,
    &Type::allocatable_memory_mib, &Type::on_demand_usd, &Type::spot_usd, &Type::spot_interruption,
    &Type::not_in_zones);
  for (const auto& [column, cell] : type.details) joined.details[column] = cell;
  catalog.Put(std::move(joined));
}

void PriceSheet::BeginRow(std::string_view format, CloudProvider cloud) {
  ThrowIfStopped(query_.stop);
  if (cloud != CloudProvider::kUnknown && query_.cloud != CloudProvider::kUnknown &&
      cloud != query_.cloud) {
    throw InputError(fmt::format("is a list of {}'s, but {}", NameOf(cloud), query_.cloud_reason));
  }
  if (row_count_++ == 0) format_ = format;
}

bool PriceSheet::Skip(std::string_view reason) {
  ++skipped_count_;
  auto entry = skipped_.find(reason);
  if (entry == skipped_.end()) entry = skipped_.emplace(reason, 0).first;
  ++entry->second;
  return false;
}

bool PriceSheet::KeepsType(const InstanceType& type) {
  const CloudProvider cloud = type.provider();
  if (cloud == CloudProvider::kUnknown || query_.cloud == CloudProvider::kUnknown ||
      cloud == query_.cloud || query_.types_in_use.contains(Lowercase(type.name)))
    return true;
  return Skip(
      fmt::format("for an instance type of {}, but {}", NameOf(cloud), query_.cloud_reason));
}

bool PriceSheet::KeepsAnyRegion(const std::vector<std::string>& regions) {
  bool is_kept = false;
  for (const std::string& each : regions) {
    const std::string region = Lowercase(each);
    if (regions_seen_.size() < limits::kInstanceTypes) regions_seen_.insert(region);
    if (region_.empty() && (query_.region.empty() || region == query_.region)) region_ = region;
    is_kept |= region == region_;
  }
  return is_kept || Skip("for another region");
}

bool PriceSheet::KeepsCurrency(std::string_view currency) {
  if (Lowercase(currency) == "usd") return true;
  other_currencies_.emplace(currency.empty() ? "an unnamed currency" : currency);
  return Skip(fmt::format("priced in {} and not in US dollars",
                          currency.empty() ? "an unnamed currency" : currency));
}

void PriceSheet::Add(const InstanceType& type) {
  Overlay(type, types_);
  if (types_.types().size() > limits::kInstanceTypes)
    throw InputError("past the limit of " + Counted(limits::kInstanceTypes, "instance type"));
}

void PriceSheet::Add(const Quote& quote) {
  if (quote.dollars <= 0) {
    Skip("with a price of 0");
    return;
  }
  Add(InstanceType{.name = quote.type, .arch = ""});
  Quote& best =
      quotes_[{Lowercase(quote.type), quote.spot}].try_emplace(quote.zone, quote).first->second;
  // A tie goes to the lower price, so that the order of the rows does not matter.
  if (std::pair(quote.rank, -quote.dollars) > std::pair(best.rank, -best.dollars)) best = quote;
}

ZoneListing& PriceSheet::ListingOf(const std::string& region, CloudProvider cloud) {
  return listings_.try_emplace(Lowercase(region), ZoneListing{cloud}).first->second;
}

void PriceSheet::AddQuotedPrices() {
  for (const auto& [key, by_zone] : quotes_) {
    double sum = 0;
    for (const auto& [zone, quote] : by_zone) sum += quote.dollars;
    InstanceType type{.name = key.first, .arch = ""};
    (key.second ? type.spot_usd : type.on_demand_usd) = sum / static_cast<double>(by_zone.size());
    Add(type);
    if (by_zone.size() > 1) {
      notes.Assume(fmt::format(
          "A type's spot price is the mean of each zone's newest price in {}, in every zone.",
          name_));
    }
  }
}

std::string PriceSheet::WhyNothingIsUsable() const {
  if (row_count_ == 0) return "lists no instance type and no price";
  if (skipped_.size() == 1) return "has no usable row: every row is " + skipped_.begin()->first;
  std::vector<std::pair<std::string, std::int64_t>> reasons(skipped_.begin(), skipped_.end());
  std::ranges::stable_sort(reasons, std::greater(), [](const auto& each) { return each.second; });
  std::vector<std::string> parts;
  parts.reserve(reasons.size());
  for (const auto& [reason, count] : reasons)
    parts.push_back(fmt::format("{} {} {}", WithCommas(count), count == 1 ? "is" : "are", reason));
  return fmt::format("has no usable row: of its {}, {}", Counted(row_count_, "row"),
                     ListOf(parts, 12));
}

void PriceSheet::Finish() {
  if (query_.region.empty() && regions_seen_.size() > 1) {
    throw InputError(
        fmt::format("has prices for {}; choose one with --region", ListOf(regions_seen_)));
  }
  if (region_.empty() && !regions_seen_.empty()) {
    throw InputError(fmt::format(
        "has prices only for {}, but {}; get the list for {}, or use other prices with --region {}",
        ListOf(regions_seen_), query_.region_reason, query_.region, *regions_seen_.begin()));
  }
  AddQuotedPrices();
  if (used_row_count() == 0) throw InputError(WhyNothingIsUsable());
  if (!other_currencies_.empty()) {
    notes.Warn(fmt::format("{} has prices in {}, which are left out: only US dollars are read.",
                           name_, ListOf(other_currencies_)));
  }
}

}  // namespace plimsoll
