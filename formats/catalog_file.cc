#include <array>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/formats/catalog_file.h>

namespace plimsoll {
namespace {

// A catalog's present row, by the names of its columns.
class CatalogRow {
 public:
  explicit CatalogRow(const CsvReader& csv) : csv_(csv) {}

  InstanceType Read() {
    constexpr double kMost = 1e9;  // Of anything, so that its bytes are below limits::kAmount.
    InstanceType type{.name = Text("name"),
                      .arch = Architecture(),
                      .vcpu = Number("vcpu", kMost).value_or(0),
                      .memory_mib = Number("memory_mib", kMost).value_or(0),
                      .gpus = Number("gpus", kMost).value_or(0),
                      .gpu_model = Text("gpu_model"),
                      .gpu_maker = Text("gpu_maker"),
                      .family = Text("family"),
                      .category = Text("category"),
                      .generation = Text("generation"),
                      .allocatable_cpu_milli = Number("allocatable_cpu_milli", kMost),
                      .allocatable_memory_mib = Number("allocatable_memory_mib", kMost),
                      .on_demand_usd = Number("on_demand_usd", kMost),
                      .spot_usd = Number("spot_usd", kMost),
                      .spot_interruption = Text("spot_interruption")};
    if (const std::optional<double> pods = Number("max_pods", kMost)) {
      if (*pods < 1 || std::trunc(*pods) != *pods) Fail("max_pods", "is not a count from 1 up");
      type.max_pods = static_cast<int>(*pods);
    }
    const std::optional<double> saving = Number("spot_saving_percent", 100);
    if (saving && type.on_demand_usd && !type.spot_usd) {
      type.spot_usd = *type.on_demand_usd * (1 - (*saving / 100));
    }
    return type;
  }

 private:
  CsvReader::Column Find(std::string_view name) {
    const auto [entry, added] = columns_.try_emplace(name);
    if (added) entry->second = csv_.Find(name);
    return entry->second;
  }

  [[noreturn]] void Fail(std::string_view name, std::string_view problem) {
    csv_.Fail(Find(name), fmt::format("{} {}", Quoted(Text(name)), problem));
  }

  std::string Text(std::string_view name) { return std::string(csv_.Text(Find(name))); }

  std::optional<double> Number(std::string_view name, double most) {
    const std::optional<double> number = csv_.Number(Find(name));
    if (number && (*number < 0 || *number > most)) {
      Fail(name, "is not from 0 to " + WithCommas(static_cast<std::int64_t>(most)));
    }
    return number;
  }

  // As the kubelet's label has it.
  std::string Architecture() {
    std::string arch = Lowercase(Text("arch"));
    if (arch.empty() || arch == "x86_64" || arch == "x86-64" || arch == "x64") return "amd64";
    return arch == "aarch64" ? "arm64" : arch;
  }

  const CsvReader& csv_;
  std::map<std::string_view, CsvReader::Column> columns_;
};

}  // namespace

void ReadCatalog(CsvReader csv, Catalog& catalog, Notes& notes) {
  constexpr auto kRequired =
      std::to_array<std::string_view>({"name", "vcpu", "memory_mib", "on_demand_usd"});
  csv.FindHeader(kRequired);
  CatalogRow row(csv);
  Catalog own;
  std::vector<std::string> sizeless;
  std::vector<std::string> unpriced;
  std::vector<std::string> repeated;
  for (std::size_t count = 1; csv.Next(); ++count) {
    if (count > limits::kInstanceTypes) {
      csv.Fail({}, "past the limit of " + Counted(limits::kInstanceTypes, "instance type"));
    }
    InstanceType type = row.Read();
    if (type.name.empty() || type.vcpu == 0 || type.memory_mib == 0) {
      sizeless.push_back(type.name.empty() ? fmt::format("line {}", csv.line()) : type.name);
      continue;
    }
    if (!type.on_demand_usd) unpriced.push_back(type.name);
    if (const InstanceType* earlier = own.Find(type.name); earlier != nullptr && *earlier != type) {
      repeated.push_back(type.name);
    }
    own.Put(std::move(type));
  }
  if (own.types().empty()) throw InputError("lists no instance type").InFile(csv.name());
  for (const InstanceType& type : own.types()) catalog.Put(type);

  const auto warn = [&](const std::vector<std::string>& names, std::string_view problem) {
    if (!names.empty()) notes.Warn(fmt::format("{} {}.", problem, ListOf(names)));
  };
  warn(sizeless, "Rows of the catalog without a name, vcpu or memory_mib are left out:");
  warn(unpriced, "The catalog has no on_demand_usd for");
  warn(repeated, "The catalog has rows that differ for one type, and the last counts:");
}

}  // namespace plimsoll
