#include <algorithm>
#include <memory>

#include <plimsoll/api/prices.h>
#include <plimsoll/base/text.h>
#include <plimsoll/cli/commands/commands.h>
#include <plimsoll/cli/invocation.h>
#include <plimsoll/cli/values.h>

namespace plimsoll {
namespace {

std::vector<Argument> PricesArguments(const std::shared_ptr<PricesQuestion>& question) {
  using Text = const std::string&;
  using enum CloudProvider;
  return {
      {"FILE", "", "The catalog to write, ending in .csv or .csv.gz",
       [question](Text path) {
         if (!question->path.empty())
           throw InputError("prices writes one file; a list to read needs --catalog before it");
         if (!Lowercase(path).ends_with(".csv") && !Lowercase(path).ends_with(".csv.gz"))
           throw InputError("the name must end in .csv or .csv.gz");
         question->path = path;
       }},
      {"--cloud", "NAME", "aws, gcp or azure [the nodes']",
       [question](Text text) {
         question->cloud =
             ReadChoice<CloudProvider>(text, {{"aws", kAws}, {"gcp", kGcp}, {"azure", kAzure}});
       }},
      {"--url", "URL", "Download this list, in any format [the cloud's public one]",
       [question](Text text) {
         if (text.empty()) throw InputError("is empty");
         question->url = text;
       }},
      {"--timeout", "SECONDS", "How long the server may send nothing [60]",
       [question](Text text) { question->timeout_seconds = ReadCount(text, 3600); }},
  };
}

void PreparePrices(const PricesQuestion& question, Invocation& call) {
  if (question.path.empty()) throw InputError("prices needs a FILE to write, such as prices.csv");
  if (!call.request.changes.empty())
    throw InputError("prices makes no change to a cluster; for that, use plan");
  for (const Setting& setting : call.request.settings) {
    if (setting.flag.ends_with("discount")) {
      throw InputError("--" + setting.flag,
                       "a catalog has list prices; give this to the commands that read it");
    }
  }
  call.catalog_path = question.path;
  call.needs_cluster = false;
}

}  // namespace

Command PricesCommand() {
  const auto question = std::make_shared<PricesQuestion>();
  return {.name = "prices",
          .question = "Make a catalog from a provider's price list",
          .examples =
              "  plimsoll prices prices.csv -f cluster.json\n"
              "  plimsoll prices prices.csv --cloud gcp --region europe-west1\n"
              "  plimsoll prices prices.csv --catalog index.csv --catalog types.json --catalog "
              "spot.json",
          .takes_changes = false,
          .arguments = PricesArguments(question),
          .prepare = [question](Invocation& call) { PreparePrices(*question, call); },
          .run =
              [question](Cluster cluster, const Invocation& call) {
                return OutcomeOf(Prices(std::move(cluster), call.request, *question));
              }};
}

}  // namespace plimsoll
