#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/limits.h>
#include <plimsoll/base/text.h>
#include <plimsoll/formats/csv.h>
#include <plimsoll/formats/read/written_number.h>
#include <plimsoll/formats/scalars.h>

namespace plimsoll {
namespace {

constexpr std::size_t kCsvChunkBytes = std::size_t{64} << 10;

// Commas also appear in numbers and titles, so any other separator that most lines have wins.
char SeparatorOf(std::string_view start) {
  const auto lines_with = [&](char mark) {
    int count = 0;
    bool quoted = false;
    bool seen = false;
    for (const char letter : start) {
      quoted ^= letter == '"';
      if (!quoted && letter == mark && !std::exchange(seen, true)) ++count;
      if (letter == '\n' || letter == '\r') seen = quoted = false;
    }
    return count;
  };
  for (const char mark : {'\t', ';', '|'}) {
    if (2 * lines_with(mark) > lines_with(',')) return mark;
  }
  return ',';
}

// The heading's letters and digits, in lower case.
std::string HeadingKey(std::string_view heading) {
  std::string key = Lowercase(heading);
  std::erase_if(key, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  return key;
}

bool MeansUnknown(std::string_view cell) {
  constexpr auto kWords =
      std::to_array<std::string_view>({"", "-", "n/a", "na", "#n/a", "nan", "null", "none"});
  return std::ranges::count(kWords, Lowercase(cell)) > 0;
}

ByteSource OpenCsv(const std::string& path) {
  return WithinFile(path, [&] { return ByteSource::Open(path); });
}

}  // namespace

CsvReader::CsvReader(const std::string& path) : CsvReader(OpenCsv(path), NameOfInput(path)) {}

CsvReader::CsvReader(ByteSource bytes, std::string name)
    : bytes_(std::move(bytes)), name_(std::move(name)) {
  WithinFile(name_, [&] { Start(); });
}

void CsvReader::Start() {
  bytes_.FollowByteOrderMark();
  const std::string_view start = bytes_.Peek(kCsvChunkBytes);
  if (start.find('\0') != std::string_view::npos) {
    throw InputError("is not CSV text; save it as CSV, in UTF-8");
  }
  separator_ = SeparatorOf(start);
  ParseMore();
  bool shows_point = false;
  bool shows_comma = false;
  for (const Row& row : ahead_) {
    for (const std::string& cell : row.cells) {
      const char mark = DecimalMarkShownBy(cell);
      shows_point |= mark == '.';
      shows_comma |= mark == ',';
    }
  }
  if (shows_point != shows_comma) decimal_mark_ = shows_point ? '.' : ',';
}

void CsvReader::EndRow(bool ends_line) {
  long next_line = open_row_.line + (ends_line ? 1 : 0);
  std::vector<std::string>& cells = open_row_.cells;
  for (std::string& cell : cells) {
    next_line += std::ranges::count(cell, '\n');
    cell = AsUtf8(Trim(cell));
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  if (!cells.empty() && !cells.front().starts_with('#')) ahead_.push_back(std::move(open_row_));
  open_row_ = {.line = next_line};
  open_bytes_ = 0;
}

// Follows RFC 4180, but allows blanks around a quoted cell, and keeps a stray quote as it is.
void CsvReader::Take(char letter) {
  const bool ends_row = letter == '\n' || letter == '\r';
  if (place_ != Place::kQuoted && (ends_row || letter == separator_)) {
    if (place_ == Place::kAfterQuote) cell_.resize(quote_at_);
    open_row_.cells.push_back(std::exchange(cell_, {}));
    place_ = Place::kPlain;
    if (ends_row) EndRow(letter == '\n');
  } else if (letter != '"') {
    if (place_ == Place::kAfterQuote && letter != ' ' && letter != '\t') place_ = Place::kQuoted;
    cell_ += letter;
  } else if ((place_ == Place::kAfterQuote && quote_at_ + 1 == cell_.size()) ||
             (place_ == Place::kPlain && cell_.find_first_not_of(" \t") == std::string::npos)) {
    place_ = Place::kQuoted;
  } else {
    if (place_ != Place::kPlain) place_ = Place::kAfterQuote;
    quote_at_ = cell_.size();
    cell_ += letter;
  }
}

// Returns false at the end of the file.
bool CsvReader::ParseMore() {
  std::string chunk(kCsvChunkBytes, '\0');
  chunk.resize(bytes_.Read(chunk));
  open_bytes_ += chunk.size();
  for (const char letter : chunk) Take(letter);
  const bool is_last = chunk.size() < kCsvChunkBytes;
  if (is_last && place_ == Place::kQuoted)
    throw InputError("a quote is never closed").AtLine(open_row_.line);
  if (is_last) Take('\r');
  if (open_bytes_ > limits::kRowBytes) {
    throw InputError(fmt::format("a row is past the limit of {} MiB, or a quote is never closed",
                                 limits::kRowBytes >> 20))
        .AtLine(open_row_.line);
  }
  return !is_last;
}

bool CsvReader::Next() {
  WithinFile(name_, [&] {
    while (ahead_.empty() && ParseMore()) {
    }
  });
  if (ahead_.empty()) return false;
  row_ = std::move(ahead_.front());
  ahead_.pop_front();
  if (!header_.empty() && row_.cells.size() > header_.size()) {
    Fail({}, fmt::format("the row has {} cells and the header {}; a number with a comma in it "
                         "needs quotes, or semicolons between the cells",
                         row_.cells.size(), header_.size()));
  }
  return true;
}

void CsvReader::FindHeader(std::span<const std::string_view> required) {
  constexpr int kMostTitles = 50;
  std::vector<std::string> fewest(required.begin(), required.end());
  for (int row = 0; row <= kMostTitles && Next(); ++row) {
    header_ = row_.cells;
    std::vector<std::string> missing;
    for (const std::string_view name : required) {
      if (!Find(name)) missing.emplace_back(name);
    }
    if (missing.empty()) return;
    if (missing.size() < fewest.size()) fewest = std::move(missing);
    header_.clear();
  }
  throw InputError(row_.cells.empty() ? "is empty"
                                      : fmt::format("has no column {}", fmt::join(fewest, ", ")))
      .InFile(name_);
}

CsvReader::Column CsvReader::Find(std::string_view name) const {
  Column found;
  for (std::size_t i = 0; i < header_.size(); ++i) {
    if (HeadingKey(header_[i]) != HeadingKey(name)) continue;
    if (found) Fail({i}, "two columns have this name");
    found.index = i;
  }
  return found;
}

CsvReader::Column CsvReader::FindAny(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    if (const Column column = Find(name)) return column;
  }
  return {};
}

std::string_view CsvReader::Text(Column column) const {
  return column.index < row_.cells.size() ? row_.cells[column.index] : std::string_view();
}

bool CsvReader::IsNumber(Column column) const {
  return ParseWrittenNumber(Text(column), '.').has_value();
}

std::optional<double> CsvReader::Number(Column column) const {
  const std::string_view cell = Text(column);
  // A spreadsheet that groups thousands with points does not separate its cells with commas.
  const bool implies_point =
      decimal_mark_ == 0 && separator_ == ',' && cell.find(',') == std::string_view::npos;
  if (const auto number = ParseWrittenNumber(cell, implies_point ? '.' : decimal_mark_))
    return number;
  if (MeansUnknown(cell)) return std::nullopt;
  if (!IsNumber(column)) Fail(column, Quoted(cell) + " is not a number");
  Fail(column,
       fmt::format("{} is ambiguous: it may have a decimal {} or a thousands mark. Write "
                   "thousands with no mark, or give a fraction a fourth decimal place",
                   Quoted(cell), cell.find(',') == std::string_view::npos ? "point" : "comma"));
}

void CsvReader::Fail(Column column, std::string problem) const {
  std::string field;
  if (column) {
    field = column.index < header_.size() ? header_[column.index]
                                          : fmt::format("column {}", column.index + 1);
  }
  throw InputError(std::move(field), std::move(problem)).AtLine(row_.line).InFile(name_);
}

}  // namespace plimsoll
