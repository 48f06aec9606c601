#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/limits.h>
#include <plimsoll/formats/prices/readers.h>
#include <plimsoll/formats/read/json_faults.h>
#include <plimsoll/formats/read/json_stream.h>

// Finds the items in a JSON price list, however its pages were saved or joined.
namespace plimsoll {
namespace {

// The keys under which the providers' replies have their items.
constexpr auto kItemKeys = std::to_array<std::string_view>(
    {"InstanceTypes", "InstanceTypeOfferings", "SpotPriceHistory", "PriceList", "Items", "items",
     "value", "skus", "machineTypes"});

// An item's format is told by a field that only it has.
struct ItemFormat {
  std::string_view field;
  void (*read)(const ListingField&, PriceSheet&);
};
constexpr auto kItemFormats = std::to_array<ItemFormat>({
    {"retailPrice", ReadAzurePrice},
    {"resourceType", ReadAzureSku},
    {"SpotPrice", ReadAwsSpotPrice},
    {"VCpuInfo", ReadAwsInstanceType},
    {"LocationType", ReadAwsOffering},
    {"guestCpus", ReadGcpMachineType},
    {"pricingInfo", ReadGcpSku},
    {"instance_type", ReadVantageItem},
});

class PriceJson {
 public:
  // `nesting` counts the lists around JSON that was cut out of another document.
  PriceJson(ByteSource& bytes, PriceSheet& sheet, int nesting)
      : json_(bytes), sheet_(sheet), nesting_(nesting) {}

  void Read() {
    while (json_.Peek() != 0) json_.Peek() == '[' ? ReadItems() : ReadReply();
  }

 private:
  void WithValue(auto use) {
    const Json value = json_.Read();
    try {
      use(value);
    } catch (InputError& error) {
      if (nesting_ == 0) error.AtLine(json_.line());
      throw;
    }
  }

  bool ReadIfItem(const ListingField& item) {
    const auto* format = std::ranges::find_if(
        kItemFormats, [&](const ItemFormat& each) { return item.Has(each.field); });
    if (format != kItemFormats.end()) format->read(item, sheet_);
    return format != kItemFormats.end();
  }

  void ReadItems() {
    json_.ForEachItem([&] {
      WithValue([&](Json value) {
        if (ReadIfItem(ListingField(value)) || nesting_ > 2) return;
        // It may be a whole page, or one of the texts of JSON that `get-products` prints.
        std::string text = ScalarText(value);
        if (!text.starts_with('{') && !text.starts_with('[')) return;
        ByteSource inner = ByteSource::OfText(std::move(text));
        PriceJson(inner, sheet_, nesting_ + 1).Read();
      });
    });
  }

  void ReadOnDemandTerms(AwsProducts& products) {
    json_.ForEachMember([&](const std::string& kind) {
      if (kind != "OnDemand") return json_.Skip();
      json_.ForEachMember([&](const std::string& sku) {
        WithValue([&](Json terms) { products.AddTerms(sku, ListingField(terms)); });
      });
    });
  }

  // An object that holds items, or else is one itself.
  void ReadReply() {
    AwsProducts products(sheet_);
    const auto read_product = [&] {
      WithValue([&](Json product) { products.AddProduct(ListingField(product)); });
    };
    bool has_items = false;
    std::string rest;
    json_.ForEachMember([&](const std::string& key) {
      const bool holds_items = std::ranges::count(kItemKeys, key) > 0;
      const bool is_object = json_.Peek() == '{';
      if (holds_items && json_.Peek() == '[') {
        has_items = true;
        ReadItems();
      } else if (holds_items && is_object) {
        has_items = true;
        json_.ForEachMember(
            [&](const std::string& /*zone*/) { json_.Peek() == '{' ? ReadReply() : json_.Skip(); });
      } else if (key == "products" && is_object) {
        json_.ForEachMember([&](const std::string& /*sku*/) { read_product(); });
      } else if (key == "product" && is_object) {
        read_product();
      } else if (key == "terms" && is_object) {
        ReadOnDemandTerms(products);
      } else if (key.find_first_of("\"\\") != std::string::npos ||
                 rest.size() > limits::kObjectBytes) {
        json_.Skip();
      } else {
        rest += fmt::format("{}\"{}\":{}", rest.empty() ? "" : ",", key, json_.ReadText());
      }
    });
    products.Finish();
    ReadRest("{" + rest + "}", has_items);
  }

  void ReadRest(const std::string& text, bool is_page) {
    simdjson::dom::parser parser;
    Json value;
    if (const simdjson::error_code error = parser.parse(text).get(value))
      ThrowMalformedJson("", json_.line(), error);
    const ListingField rest(value);
    if (ReadIfItem(rest) || !is_page) return;
    sheet_.next_link = rest["NextPageLink"].Text() + rest["nextLink"].Text();
    sheet_.next_token = rest["nextPageToken"].Text() + rest["NextToken"].Text();
  }

  JsonStream json_;
  PriceSheet& sheet_;
  int nesting_;
};

}  // namespace

void ReadPriceJson(ByteSource& bytes, PriceSheet& sheet) { PriceJson(bytes, sheet, 0).Read(); }

}  // namespace plimsoll
