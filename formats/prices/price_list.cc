#include <re2/re2.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/formats/csv.h>
#include <plimsoll/formats/prices/price_list.h>
#include <plimsoll/formats/prices/readers.h>

namespace plimsoll {

void ReadPricePage(ByteSource bytes, PriceSheet& sheet) {
  const auto pattern = [](const char* text) { return RE2(text, RE2::Latin1); };
  static const RE2 kJson = pattern(R"(^\s*(\{\s*["}]|\[\s*[\[\]{"]))");
  static const RE2 kMarkup = pattern(R"(^\s*<(!doctype|html|\?xml))");
  static const RE2 kYaml = pattern(R"((?m)^compute:\s*$)");
  static const RE2 kOwnCsv = pattern("on.?demand.?usd");
  static const RE2 kAwsCsv = pattern("priceperunit");
  static const RE2 kVantageCsv = pattern("api name");
  bytes.FollowByteOrderMark();
  const std::string start = Lowercase(bytes.Peek(std::size_t{16} << 10));
  const auto has = [&](const RE2& sign) { return RE2::PartialMatch(start, sign); };
  if (has(kMarkup)) throw InputError("is a web page or XML, and not a price list");
  if (has(kJson)) {
    const std::int64_t rows_before = sheet.row_count();
    ReadPriceJson(bytes, sheet);
    if (rows_before == 0 && sheet.row_count() == 0 && sheet.next_link.empty()) {
      throw InputError(
          "lists no instance type and no price in a format of docs/prices.md; save the whole "
          "reply, and check the region and filters that it was made with");
    }
  } else if (has(kYaml)) {
    ReadGcpPricingYaml(std::move(bytes), sheet);
  } else {
    const auto read = has(kOwnCsv)       ? ReadCatalogCsv
                      : has(kAwsCsv)     ? ReadAwsPriceCsv
                      : has(kVantageCsv) ? ReadVantageCsv
                                         : ReadCatalogCsv;
    read(CsvReader(std::move(bytes), sheet.name()), sheet);
  }
}

PriceSheet ReadPriceFile(const std::string& path, const PriceQuery& query) {
  return WithinFile(NameOfInput(path), [&] {
    PriceSheet sheet(NameOfInput(path), query);
    ReadPricePage(ByteSource::Open(path), sheet);
    sheet.Finish();
    return sheet;
  });
}

}  // namespace plimsoll
