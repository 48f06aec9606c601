#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/base/input_error.h>
#include <plimsoll/formats/read/byte_source.h>

struct csv_parser;

namespace plimsoll {

// A table as spreadsheets save it, a row at a time: with commas, semicolons, tabs or bars, and with
// decimal points or commas. The file's start settles both. Throws InputError, with file and line.
//
//   CsvReader csv(path);
//   csv.FindHeader({{"name", "vcpu"}});
//   const CsvReader::Column vcpu = csv.Find("vcpu");
//   while (csv.Next()) Use(csv.Number(vcpu));
class CsvReader {
 public:
  // One that the file lacks is empty in every row.
  struct Column {
    std::size_t index = std::string::npos;
    explicit operator bool() const { return index != std::string::npos; }
  };

  // A file, gzipped or not, or "-" for standard input.
  explicit CsvReader(const std::string& path);
  // `name` stands for the file in messages.
  CsvReader(ByteSource bytes, std::string name);

  // Moves to the next row that has something in it, and does not start with #. False at the end.
  bool Next();

  // Moves past any titles to the row that has all of `required`, and takes that for the header.
  void FindHeader(std::span<const std::string_view> required);
  // Where the caller knows best what the header is.
  void SetHeader(std::vector<std::string> header) { header_ = std::move(header); }
  // `name` is in snake_case, and also finds "Memory MiB" and "memory-mib".
  Column Find(std::string_view name) const;
  // The first of them that there is.
  Column FindAny(std::initializer_list<std::string_view> names) const;

  // Of the present row. Cells are trimmed, and empty ones at its end are dropped.
  std::span<const std::string> cells() const { return row_.cells; }
  long line() const { return row_.line; }
  std::string_view Text(Column column) const;
  // Absent if the cell is empty, or "n/a" or the like. It may have a $, a % and thousands marks.
  std::optional<double> Number(Column column) const;
  // Whether Number would give a value.
  bool IsNumber(Column column) const;

  const std::string& name() const { return name_; }
  // Throws for the present row, and names the column if there is one.
  [[noreturn]] void Fail(Column column, std::string problem) const;
  // Calls `work`, and places any InputError from it in that column of the present row.
  decltype(auto) Within(Column column, auto work) const {
    try {
      return work();
    } catch (const InputError& error) {
      Fail(column, error.what());
    }
  }

 private:
  struct Row {
    std::vector<std::string> cells;
    long line = 1;
  };
  struct Closer {
    void operator()(csv_parser* parser) const;
  };

  void Start();
  bool ParseMore();
  void EndRow(bool ends_line);

  ByteSource bytes_;
  std::string name_;
  std::unique_ptr<csv_parser, Closer> parser_;
  char decimal_mark_ = 0;  // 0 if the file's start does not show it.
  Row open_row_;
  std::size_t open_bytes_ = 0;  // Parsed since a row last ended.
  std::deque<Row> ahead_;
  Row row_;
  std::vector<std::string> header_;
};

}  // namespace plimsoll
