#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/object_sink.h>
#include <plimsoll/formats/csv.h>
#include <plimsoll/formats/read/byte_source.h>
#include <plimsoll/formats/usage/krr_report.h>
#include <plimsoll/formats/usage/pod_metrics.h>
#include <plimsoll/formats/usage/prometheus_reply.h>
#include <plimsoll/formats/usage/top_table.h>
#include <plimsoll/formats/usage/usage_file.h>
#include <plimsoll/formats/usage/whole_text.h>
#include <plimsoll/proto/workload.pb.h>

namespace plimsoll {
namespace {

constexpr const char* kNotUsage =
    "is not PodMetrics, kubectl top pods with its header, KRR's JSON or CSV, or a reply of "
    "Prometheus";

class PodMetricsSink final : public ObjectSink {
 public:
  void AddPod(const PodRecord& /*pod*/) override {}
  void AddObject(Kind kind, std::shared_ptr<const google::protobuf::Message> message,
                 std::string_view /*file*/) override {
    if (kind == Kind::kPodMetrics)
      AddSeriesOf(static_cast<const kube::PodMetrics&>(*message), rows.series);
  }
  void Warn(std::string /*sentence*/) override {}

  UsageRows rows;
};

UsageRows ReadPodMetrics(std::string text, const std::string& name, const ReadOptions& options) {
  PodMetricsSink sink;
  ReadText(std::move(text), name, sink, options);
  if (sink.rows.series.empty())
    throw InputError("has no PodMetrics with a container's usage; check that metrics-server runs");
  return std::move(sink.rows);
}

UsageRows ReadUsageJson(std::string text, const std::string& name, Notes& notes) {
  simdjson::dom::parser parser;
  const Json document = ParseWholeJson(text, parser);
  if (document["scans"].is_array()) return ReadKrrJson(document);
  if (TextAt(document, "status") == "success" || !TextAt(document, "errorType").empty())
    return {.series = SeriesOfResult(ResultOfReply(document, name, notes), "", name, notes)};
  if (JsonArray items; document["items"].get(items) == simdjson::SUCCESS && items.size() == 0)
    throw InputError("is an empty list; check that metrics-server runs, and use kubectl's -A");
  throw InputError(kNotUsage);
}

UsageRows ReadUsageText(std::string text, const std::string& name, const ReadOptions& options,
                        Notes& notes) {
  const auto has = [&](std::string_view words) { return text.find(words) != std::string::npos; };
  if (Trim(text).empty()) throw InputError("is empty; the command that wrote it may have failed");
  if (has("PodMetrics")) return ReadPodMetrics(std::move(text), name, options);
  if (has("NodeMetrics"))
    throw InputError("has the usage of nodes; save kubectl get podmetrics -A -o json");
  if (Trim(text).starts_with('{')) return ReadUsageJson(std::move(text), name, notes);
  if (std::optional<UsageRows> rows = ReadTopTable(text)) return std::move(*rows);
  if (has("CPU Requests")) return ReadKrrCsv(CsvReader(ByteSource::OfText(std::move(text)), name));
  throw InputError(kNotUsage);
}

}  // namespace

UsageRows ReadUsageFile(const std::string& path, const ReadOptions& options, Notes& notes) {
  return WithinFile(NameOfInput(path), [&] {
    return ReadUsageText(WholeTextOf(ByteSource::Open(path)), NameOfInput(path), options, notes);
  });
}

}  // namespace plimsoll
