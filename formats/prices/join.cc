#include <algorithm>
#include <iterator>
#include <map>

#include <fmt/format.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cloud/machines.h>
#include <plimsoll/cloud/type_names.h>
#include <plimsoll/cluster/matching.h>
#include <plimsoll/formats/prices/join.h>
#include <plimsoll/formats/prices/readers.h>

namespace plimsoll {
namespace {

bool HasSize(const InstanceType& type) { return type.vcpu > 0 && type.memory_mib > 0; }
bool HasPrice(const InstanceType& type) { return type.on_demand_usd || type.spot_usd; }

class SheetJoin {
 public:
  SheetJoin(std::span<const PriceSheet> sheets, Cluster& cluster)
      : sheets_(sheets), cluster_(cluster), notes_(cluster.notes) {
    Catalog all;
    for (const PriceSheet& sheet : sheets) {
      notes_.AddFrom(sheet.notes);
      for (const InstanceType& type : sheet.types().types()) Overlay(type, all);
      if (region_.empty()) region_ = sheet.region().empty() ? sheet.query().region : sheet.region();
    }
    types_.assign(all.types().begin(), all.types().end());
    for (const Node& node : cluster.nodes) {
      if (const Symbol type = InstanceTypeOf(cluster.dictionary, node))
        nodes_by_type_.try_emplace(Lowercase(cluster.dictionary[type]), &node);
    }
  }

  JoinedCatalog Join() {
    NoteMissingPages();
    NoteRegions();
    PriceByParts();
    MarkZones();
    JoinedCatalog joined{.region = region_};
    const bool lists_sizes = std::ranges::any_of(types_, HasSize);
    SizeLikeNodes();
    std::vector<std::string> sizeless;
    CloudProvider cloud = CloudProvider::kUnknown;
    for (InstanceType& type : types_) {
      if (HasSize(type)) {
        CompleteFromName(type);
        joined.catalog.Put(type);
        continue;
      }
      sizeless.push_back(type.name);
      if (cloud == CloudProvider::kUnknown) cloud = type.provider();
      if (!lists_sizes) joined.awaiting_sizes.push_back(type);
    }
    if (!sizeless.empty()) {
      notes_.Warn(
          fmt::format("The catalog has no vcpu and memory_mib for {}, so no answer uses {}.{}",
                      ListOf(sizeless), sizeless.size() == 1 ? "it" : "them",
                      lists_sizes ? "" : " To get them, " + HowToGetSizes(cloud) + "."));
    }
    NoteGaps(joined.catalog);
    return joined;
  }

 private:
  // Pages may have been saved one to a file, and then the last of them names no next one.
  void NoteMissingPages() {
    const auto is_unfinished = [](const PriceSheet& sheet) {
      return !sheet.next_link.empty() || !sheet.next_token.empty();
    };
    for (const PriceSheet& sheet : sheets_) {
      if (std::ranges::all_of(sheets_, [&](const PriceSheet& other) {
            return other.format() != sheet.format() || is_unfinished(other);
          })) {
        notes_.Warn(
            fmt::format("{} names a next page, so it has only a part of the list.", sheet.name()));
      }
    }
  }

  void NoteRegions() {
    for (const PriceSheet& sheet : sheets_) {
      const bool has_cloud_prices =
          std::ranges::any_of(sheet.types().types(), [](const InstanceType& type) {
            return HasPrice(type) && type.provider() != CloudProvider::kUnknown;
          });
      if (sheet.region().empty() && !region_.empty() && has_cloud_prices) {
        notes_.Assume(fmt::format("{} names no region, so its prices are taken to be those of {}.",
                                  sheet.name(), region_));
      } else if (!sheet.region().empty() && sheet.query().region.empty()) {
        notes_.Assume(fmt::format("The prices are those of {}, the one region in {}.", region_,
                                  sheet.name()));
      }
    }
  }

  void PriceByParts() {
    PartRates rates;
    std::string name;
    for (const PriceSheet& sheet : sheets_) {
      for (const auto& [part, rate] : sheet.rates) rates[part] = rate;
      if (!sheet.rates.empty()) name = sheet.name();
    }
    if (rates.empty()) return;
    if (std::ranges::none_of(types_, HasSize)) {
      throw InputError("has the rates of cores and memory, but no machine types; " +
                       HowToGetSizes(CloudProvider::kGcp))
          .InFile(name);
    }
    for (InstanceType& type : types_) {
      if (type.provider() != CloudProvider::kGcp) continue;
      if (!type.on_demand_usd) type.on_demand_usd = PriceOfParts(type, /*spot=*/false, rates);
      if (!type.spot_usd) type.spot_usd = PriceOfParts(type, /*spot=*/true, rates);
    }
  }

  ZoneListing ListingOfRegion() {
    ZoneListing all;
    for (const PriceSheet& sheet : sheets_) {
      const std::map<std::string, ZoneListing>& listings = sheet.listings();
      if (listings.empty()) continue;
      const auto own =
          region_.empty() && listings.size() == 1 ? listings.begin() : listings.find(region_);
      if (own == listings.end()) {
        notes_.Warn(fmt::format(
            "{} is {}, so it does not tell which types can be launched.", sheet.name(),
            region_.empty() ? "for several regions, with no --region to choose one"
                            : fmt::format("for {} and not {}", listings.begin()->first, region_)));
        continue;
      }
      all.cloud = own->second.cloud;
      all.zones.insert(own->second.zones.begin(), own->second.zones.end());
      for (const auto& [type, zones] : own->second.zones_by_type)
        all.zones_by_type[type].insert(zones.begin(), zones.end());
    }
    return all;
  }

  void MarkZones() {
    ZoneListing listing = ListingOfRegion();
    if (listing.zones.empty()) return;
    std::vector<std::string> barred;
    for (InstanceType& type : types_) {
      if (type.provider() != listing.cloud) continue;
      std::vector<std::string>& zones = type.not_in_zones;
      zones.clear();
      std::ranges::set_difference(listing.zones, listing.zones_by_type[Lowercase(type.name)],
                                  std::back_inserter(zones));
      if (std::ranges::count(zones, kAllZones) == 0) continue;
      zones = {std::string(kAllZones)};
      barred.push_back(type.name);
    }
    if (!barred.empty()) {
      notes_.Assume(
          fmt::format("By the listing, the region does not offer you {}.", ListOf(barred)));
    }
  }

  void SizeLikeNodes() {
    std::vector<std::string> sized;
    for (InstanceType& type : types_) {
      const auto node = nodes_by_type_.find(Lowercase(type.name));
      if (HasSize(type) || node == nodes_by_type_.end()) continue;
      InstanceType like = InstanceTypeLike(cluster_.dictionary, *node->second);
      if (!HasSize(like)) continue;
      if (like.max_pods < 1) like.max_pods.reset();
      Catalog both;
      both.Put(type);
      Overlay(like, both);
      type = both.types().front();
      sized.push_back(type.name);
    }
    if (!sized.empty())
      notes_.Assume(fmt::format("The size of {} is taken from the nodes.", ListOf(sized)));
  }

  void NoteGaps(const Catalog& catalog) {
    std::vector<std::string> unpriced;
    std::vector<std::string> unpriced_in_use;
    std::set<std::string> clouds;
    bool has_pod_limits = false;
    for (const InstanceType& type : catalog.types()) {
      if (type.provider() != CloudProvider::kUnknown) clouds.emplace(NameOf(type.provider()));
      has_pod_limits |= type.max_pods.has_value();
      if (type.on_demand_usd) continue;
      (nodes_by_type_.contains(Lowercase(type.name)) ? unpriced_in_use : unpriced)
          .push_back(type.name);
    }
    if (!unpriced_in_use.empty()) {
      notes_.Warn(fmt::format("The catalog has no on_demand_usd for {}, which nodes have.",
                              ListOf(unpriced_in_use)));
    }
    if (!unpriced.empty()) {
      // Every provider's list has a few types that it does not sell in the region. In a file that
      // someone wrote by hand, a missing price is more likely a slip.
      const bool is_suspect =
          2 * unpriced.size() > catalog.types().size() ||
          std::ranges::any_of(sheets_, [](const PriceSheet& sheet) {
            return sheet.format() == kOwnCatalogFormat && sheet.region().empty();
          });
      const std::string sentence =
          fmt::format("The catalog has no on_demand_usd for {}.", ListOf(unpriced));
      is_suspect ? notes_.Warn(sentence) : notes_.Assume(sentence);
    }
    if (clouds.size() > 1 && sheets_.front().query().cloud == CloudProvider::kUnknown) {
      notes_.Assume(fmt::format(
          "The catalog has types of {}. The input names no cloud, so any may be used (--platform).",
          ListOf(clouds)));
    }
    if (!has_pod_limits && clouds == std::set<std::string>{"AWS"}) {
      notes_.Assume(
          "The catalog has no max_pods, so a new type of node holds 110 pods, though small EC2 "
          "types hold fewer. To get the limits, " +
          HowToGetSizes(CloudProvider::kAws) + ".");
    }
  }

  std::span<const PriceSheet> sheets_;
  const Cluster& cluster_;
  Notes& notes_;
  std::string region_;
  std::vector<InstanceType> types_;
  std::map<std::string, const Node*> nodes_by_type_;
};

}  // namespace

std::string HowToGetSizes(CloudProvider cloud) {
  if (cloud == CloudProvider::kUnknown) return "fill in vcpu and memory_mib";
  return fmt::format("add the output of `{}` as another --catalog",
                     cloud == CloudProvider::kAws ? "aws ec2 describe-instance-types --output json"
                     : cloud == CloudProvider::kGcp
                         ? "gcloud compute machine-types list --format=json"
                         : "az vm list-skus --location REGION --all -o json");
}

JoinedCatalog JoinSheets(std::span<const PriceSheet> sheets, Cluster& cluster) {
  JoinedCatalog joined = SheetJoin(sheets, cluster).Join();
  if (joined.catalog.types().empty() && joined.awaiting_sizes.empty()) {
    throw InputError("says only where instance types are offered; add their sizes and prices")
        .InFile(sheets.front().name());
  }
  return joined;
}

}  // namespace plimsoll
