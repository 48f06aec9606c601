#pragma once

#include <plimsoll/formats/write/emitter.h>
#include <plimsoll/proto/sweep.pb.h>

// Results as CSV, under their names in JSON. A spreadsheet takes no text in them for a formula.
namespace plimsoll {

// A row for each run.
void WriteCsv(const results::Sweep& sweep, const ByteSink& sink);
// A row for each sample.
void WriteCsv(const results::Simulate& run, const ByteSink& sink);

// Lines, for a message whose fields are all texts and numbers.
std::string CsvHeader(const google::protobuf::Message& message);
std::string CsvRow(const google::protobuf::Message& message);

}  // namespace plimsoll
