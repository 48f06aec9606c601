#include <set>

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/formats/net/http.h>
#include <plimsoll/formats/prices/download.h>
#include <plimsoll/formats/prices/price_list.h>

namespace plimsoll {
namespace {

// The scheme, host and port. Azure's links spell out the default port.
std::string ServerOf(const std::string& url) {
  static const RE2 kServer(R"(^(https?://)(?:[^/?#]*@)?([^/?#]*))");
  std::string scheme;
  std::string host;
  RE2::PartialMatch(Lowercase(url), kServer, &scheme, &host);
  const std::string_view usual_port = scheme == "https://" ? ":443" : ":80";
  if (host.ends_with(usual_port)) host.erase(host.size() - usual_port.size());
  return scheme + host;
}

// Empty after the last page.
std::string NextPageUrl(const std::string& first, PriceSheet& sheet) {
  const std::string token = std::exchange(sheet.next_token, "");
  std::string link = std::exchange(sheet.next_link, "");
  if (!token.empty()) {
    return fmt::format("{}{}pageToken={}", first, first.find('?') == std::string::npos ? '?' : '&',
                       UrlEncoded(token));
  }
  if (!link.empty() && ServerOf(link) != ServerOf(first))
    throw InputError("its next page is on another server, " + Quoted(NameOfUrl(link)));
  return link;
}

}  // namespace

std::string PublicPriceListUrl(CloudProvider cloud, const std::string& region) {
  if (cloud == CloudProvider::kGcp)
    return "https://github.com/Cyclenerd/google-cloud-pricing-cost-calculator/raw/master/"
           "pricing.yml";
  if (region.starts_with("cn-") || region.starts_with("china"))
    throw InputError(fmt::format("{} has no public price list in US dollars", region));
  if (cloud == CloudProvider::kAws) {
    return fmt::format(
        "https://pricing.us-east-1.amazonaws.com/offers/v1.0/aws/AmazonEC2/current/{}/index.csv",
        UrlEncoded(region));
  }
  return "https://prices.azure.com/api/retail/prices?api-version=2023-01-01-preview&$filter=" +
         UrlEncoded(fmt::format("serviceName eq 'Virtual Machines' and armRegionName eq '{}' and "
                                "priceType eq 'Consumption'",
                                region));
}

PriceSheet DownloadPriceList(const std::string& url, const PriceQuery& query, int timeout_seconds) {
  return WithinFile(NameOfUrl(url), [&] {
    constexpr std::size_t kMostPages = 2000;
    PriceSheet sheet(NameOfUrl(url), query);
    std::set<std::string> read;
    for (std::string page = url; !page.empty(); page = NextPageUrl(url, sheet)) {
      if (!read.insert(page).second || read.size() > kMostPages)
        throw InputError("its pages never come to an end");
      ReadPricePage(HttpGet({.url = absl::StrReplaceAll(page, {{" ", "%20"}}),
                             .timeout_seconds = timeout_seconds}),
                    sheet);
    }
    sheet.Finish();
    return sheet;
  });
}

}  // namespace plimsoll
