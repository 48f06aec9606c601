#include <plimsoll/cluster/machines.h>
#include <plimsoll/formats/catalog_file.h>

#include "target.h"

namespace plimsoll {
namespace {

void Take(const std::string& text) {
  Catalog catalog;
  Notes notes;
  ReadCatalog(CsvReader(ByteSource::OfText(text), "input"), catalog, notes);
  for (const InstanceType& type : catalog.types()) BootedTemplate(type, {});
}

}  // namespace
}  // namespace plimsoll

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return plimsoll::fuzz::Feed(data, size, plimsoll::Take);
}
