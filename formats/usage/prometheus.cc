#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/stop.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cluster/workloads.h>
#include <plimsoll/formats/net/http.h>
#include <plimsoll/formats/usage/prometheus.h>
#include <plimsoll/formats/usage/prometheus_reply.h>
#include <plimsoll/formats/usage/whole_text.h>
#include <plimsoll/proto/meta.pb.h>

namespace plimsoll {
namespace {

constexpr std::chrono::days kDefaultSince(14);  // As in KRR.
// Prometheus gives at most 11,000 points of a series at once. This is a week at five minutes.
constexpr std::int64_t kStepsInQuery = 2'016;

std::string LabelMatcher(const std::string& key, const std::string& value) {
  return fmt::format("{}=\"{}\"", key, absl::Utf8SafeCEscape(value));
}

// Each matcher has a comma before it.
std::string MatchersOfLabels(const std::vector<std::string>& labels) {
  static const RE2 kLabel("(?s)([a-zA-Z_][a-zA-Z0-9_]*)=(.*)");
  std::string matchers;
  for (const std::string& label : labels) {
    std::string key;
    std::string value;
    if (!RE2::FullMatch(label, kLabel, &key, &value))
      throw InputError("--prometheus-label", Quoted(label) + " is not KEY=VALUE");
    matchers += "," + LabelMatcher(key, value);
  }
  return matchers;
}

std::vector<std::string> LoginHeaders() {
  std::vector<std::string> headers;
  const auto add = [&](const char* variable, std::string_view start) {
    const char* value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing sets one.
    if (value != nullptr && !Trim(value).empty())
      headers.push_back(fmt::format("{}{}", start, Trim(value)));
  };
  add("PLIMSOLL_PROMETHEUS_TOKEN", "Authorization: Bearer ");
  add("PLIMSOLL_PROMETHEUS_TENANT", "X-Scope-OrgID: ");
  return headers;
}

std::set<std::string> NamespacesInUse(const Cluster& cluster) {
  const Dictionary& dictionary = cluster.dictionary;
  std::set<std::string> names;
  for (const Pod& pod : cluster.pods)
    names.emplace(dictionary[dictionary[pod.cohort].namespace_name]);
  for (const Kind kind : kWorkloadKinds) {
    for (const Object* workload : cluster.objects.OfKind(kind))
      names.insert(workload->metadata->namespace_());
  }
  return names;
}

class PrometheusClient {
 public:
  PrometheusClient(const PrometheusSource& source, UsageStore& store, Notes& notes,
                   std::stop_token stop)
      : base_(source.url),
        name_(NameOfUrl(source.url)),
        labels_(MatchersOfLabels(source.labels)),
        store_(store),
        notes_(notes),
        stop_(std::move(stop)) {
    if (base_.find_first_of("?#") != std::string::npos)
      throw InputError("--prometheus", "must be the server's address, with no query");
    while (base_.ends_with('/')) base_.pop_back();
    const Duration since = source.since.value_or(kDefaultSince);
    step_ = since > std::chrono::days(1) ? 300 : 60;
    const Time until =
        source.until.value_or(std::chrono::floor<Duration>(std::chrono::system_clock::now()));
    end_ = std::chrono::floor<std::chrono::seconds>(until).time_since_epoch().count();
    start_ = end_ - (std::chrono::floor<std::chrono::seconds>(since).count() / step_ * step_);
  }

  const std::string& name() const { return name_; }

  std::string Period() const {
    return fmt::format("from {} to {}", FormatTime(Time(std::chrono::seconds(start_))),
                       FormatTime(Time(std::chrono::seconds(end_))));
  }

  // Returns the resources of which the namespace has any series.
  std::set<std::string> ReadNamespace(const std::string& namespace_name) {
    const std::string scope = LabelMatcher("namespace", namespace_name) + labels_;
    ReadOwners(namespace_name, scope, "kube_pod_owner", "pod", "Pod");
    ReadOwners(namespace_name, scope, "kube_replicaset_owner", "replicaset", "ReplicaSet");
    ReadOwners(namespace_name, scope, "kube_job_owner", "job_name", "Job");

    // `max by` drops double scrapes. The rates of a container before and after a restart add up.
    const std::string containers = scope + R"(,container!="",container!="POD")";
    const std::string cpu = fmt::format(
        "max by (cluster, namespace, pod, container) (sum without (id, name, image) "
        "(rate(container_cpu_usage_seconds_total{{{}}}[5m])))",
        containers);
    const std::string memory = fmt::format(
        "max by (cluster, namespace, pod, container) "
        "(max_over_time(container_memory_working_set_bytes{{{}}}[{}s]))",
        containers, step_);
    std::set<std::string> found;
    for (std::int64_t from = start_; from <= end_; from += kStepsInQuery * step_) {
      const std::int64_t to = std::min(from + ((kStepsInQuery - 1) * step_), end_);
      if (ReadRange(cpu, "cpu", from, to)) found.insert("cpu");
      if (ReadRange(memory, "memory", from, to)) found.insert("memory");
    }
    store_.StoreHistories();
    return found;
  }

 private:
  // The result is valid until the next request.
  JsonArray Get(const std::string& path) {
    ThrowIfStopped(stop_);
    // Prometheus itself gives up on a query after two minutes.
    std::string text =
        WholeTextOf(HttpGet({base_ + "/api/v1/" + path, LoginHeaders(), /*timeout_seconds=*/130}));
    if (!Trim(text).starts_with('{'))
      throw InputError(
          "does not answer in JSON; is it the address of Prometheus, or a login page?");
    return ResultOfReply(ParseWholeJson(text, parser_), name_, notes_);
  }

  void ReadOwners(const std::string& namespace_name, const std::string& scope,
                  std::string_view metric, std::string_view label, std::string_view kind) {
    const std::string query =
        fmt::format("max by ({}, owner_kind, owner_name) (last_over_time({}{{{}}}[{}s]))", label,
                    metric, scope, end_ - start_ + 300);
    std::set<std::pair<std::string, std::string>> ownerships;
    try {
      for (const Json item : Get(fmt::format("query?query={}&time={}", UrlEncoded(query), end_))) {
        const auto labels = item["metric"];
        ownerships.emplace(
            ObjectName(kind, namespace_name, TextAt(labels, label)),
            ObjectName(TextAt(labels, "owner_kind"), namespace_name, TextAt(labels, "owner_name")));
      }
    } catch (const InputError& error) {
      // Without owners, pods are matched by their names, and a note says so.
      if (!HasHttpStatus(error, 422)) throw;
    }
    for (const auto& [owned, owner] : ownerships) store_.owners().AddOwnership(owned, owner);
  }

  // Returns whether there was any series.
  bool ReadRange(const std::string& query, const std::string& resource, std::int64_t from,
                 std::int64_t to) {
    constexpr std::int64_t kFewestSteps = 24;
    std::vector<UsageSeries> series;
    try {
      series = SeriesOfResult(Get(fmt::format("query_range?query={}&start={}&end={}&step={}",
                                              UrlEncoded(query), from, to, step_)),
                              resource, name_, notes_);
    } catch (const InputError& error) {
      // 422 is the answer to a query that would load too many samples.
      const std::int64_t steps = (to - from) / step_;
      if (!HasHttpStatus(error, 422) || steps < kFewestSteps) throw;
      const std::int64_t middle = from + (steps / 2 * step_);
      const bool has_earlier = ReadRange(query, resource, from, middle);
      return ReadRange(query, resource, middle + step_, to) || has_earlier;
    }
    const bool has_any = !series.empty();
    store_.Add({.series = std::move(series)});
    return has_any;
  }

  std::string base_;
  std::string name_;
  std::string labels_;
  UsageStore& store_;
  Notes& notes_;
  std::stop_token stop_;
  simdjson::dom::parser parser_;
  // In seconds, and in Unix time.
  std::int64_t step_ = 0;
  std::int64_t start_ = 0;
  std::int64_t end_ = 0;
};

}  // namespace

void AskPrometheus(const PrometheusSource& source, Cluster& cluster, UsageStore& store,
                   const Progress& progress, const std::stop_token& stop) {
  PrometheusClient client(source, store, cluster.notes, stop);
  const std::set<std::string> namespaces = NamespacesInUse(cluster);
  std::set<std::string> resources;
  try {
    std::size_t done = 0;
    for (const std::string& each : namespaces) {
      if (progress) progress("Asking Prometheus", done++, namespaces.size());
      resources.merge(client.ReadNamespace(each));
    }
    if (progress) progress("Asking Prometheus", namespaces.size(), namespaces.size());
  } catch (const InputError& error) {
    const bool needs_login = HasHttpStatus(error, 401) || HasHttpStatus(error, 403);
    throw InputError(error.field(),
                     error.problem() + (needs_login ? "; a token goes in the environment "
                                                      "variable PLIMSOLL_PROMETHEUS_TOKEN"
                                                    : ""))
        .InFile(client.name());
  }
  if (resources.empty()) {
    throw InputError(
        fmt::format("has no container_cpu_usage_seconds_total or "
                    "container_memory_working_set_bytes of the cluster's namespaces {}",
                    client.Period()))
        .InFile(client.name());
  }
  if (resources.size() == 1) {
    cluster.notes.Warn(fmt::format("{} has the containers' {}, but not their {}.", client.name(),
                                   *resources.begin(),
                                   resources.contains("cpu") ? "memory" : "cpu"));
  }
  store.EndSource(client.name());
  cluster.notes.Assume(fmt::format("Prometheus was asked for the time {}.", client.Period()));
}

}  // namespace plimsoll
