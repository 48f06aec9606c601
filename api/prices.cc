#include <algorithm>
#include <set>

#include <fmt/format.h>

#include <plimsoll/api/catalogs.h>
#include <plimsoll/api/prices.h>
#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/formats/prices/download.h>
#include <plimsoll/formats/prices/join.h>
#include <plimsoll/formats/write/atomic_file.h>
#include <plimsoll/formats/write/output_paths.h>
#include <plimsoll/report/catalog_csv.h>

namespace plimsoll {
namespace {

std::string PublicListFor(const PriceQuery& query) {
  if (query.cloud == CloudProvider::kUnknown || query.region.empty()) {
    throw InputError(fmt::format(
        "prices cannot tell the {}; give --cloud and --region, or a cluster with -f or --live",
        query.cloud == CloudProvider::kUnknown ? "cloud" : "region"));
  }
  return PublicPriceListUrl(query.cloud, query.region);
}

std::vector<PriceSheet> GatherSheets(Cluster& cluster, const Options& options,
                                     const PricesQuestion& question) {
  PriceQuery query = PriceQueryFor(cluster, options);
  if (question.cloud != CloudProvider::kUnknown) {
    if (query.cloud != CloudProvider::kUnknown && query.cloud != question.cloud) {
      cluster.notes.Warn(fmt::format("The prices are those of {}, but {}.", NameOf(question.cloud),
                                     query.cloud_reason));
    }
    query.cloud = question.cloud;
    query.cloud_reason = "--cloud is " + Lowercase(NameOf(query.cloud));
  }
  std::vector<PriceSheet> sheets;
  if (!question.url.empty() || options.prices.catalogs.empty()) {
    sheets.push_back(DownloadPriceList(question.url.empty() ? PublicListFor(query) : question.url,
                                       query, question.timeout_seconds));
  }
  ReadPriceFiles(options.prices.catalogs, query, sheets);
  return sheets;
}

}  // namespace

Answer<results::Prices> Prices(Cluster cluster, const Request& request,
                               const PricesQuestion& question) {
  // The notes about the autoscaler's flags do not bear on prices.
  const Notes notes = cluster.notes;
  Options options = ResolveOptions(cluster, request.settings);
  cluster.notes = notes;
  options.run.stop = request.stop;
  CheckOutputPaths(std::vector<OutputPath>{{"prices", question.path}}, options.prices.catalogs);
  AtomicFile file(question.path);

  const std::vector<PriceSheet> sheets = GatherSheets(cluster, options, question);
  const JoinedCatalog joined = JoinSheets(sheets, cluster);
  std::vector<InstanceType> types(joined.catalog.types().begin(), joined.catalog.types().end());
  types.insert(types.end(), joined.awaiting_sizes.begin(), joined.awaiting_sizes.end());
  std::ranges::sort(types, {}, &InstanceType::name);
  file.Write(CatalogCsv(types, joined.region));
  file.Commit();

  results::Prices result;
  result.set_file(question.path);
  result.set_region(joined.region);
  result.set_type_count(static_cast<int>(types.size()));
  std::set<CloudProvider> clouds;
  for (const InstanceType& type : types) {
    clouds.insert(type.provider());
    if (type.on_demand_usd) result.set_on_demand_count(result.on_demand_count() + 1);
    if (type.spot_usd) result.set_spot_count(result.spot_count() + 1);
  }
  clouds.erase(CloudProvider::kUnknown);
  if (clouds.size() == 1) result.set_cloud(std::string(NameOf(*clouds.begin())));
  for (const PriceSheet& sheet : sheets) {
    results::Prices::Source& source = *result.add_sources();
    source.set_name(sheet.name());
    source.set_format(sheet.format());
    source.set_row_count(sheet.row_count());
    source.set_used_row_count(sheet.used_row_count());
  }
  cluster.notes.CopyTo(result);
  return {std::move(result), std::move(cluster)};
}

}  // namespace plimsoll
