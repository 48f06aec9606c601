#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include <plimsoll/base/limits.h>

namespace plimsoll {

// A stream of bytes with lookahead. Throws InputError.
class ByteSource {
 public:
  // Writes some bytes to the buffer and says how many: 0 only at the end.
  using Supply = std::function<std::size_t(std::span<char>)>;

  // Reading more than limits::kInputBytes throws.
  explicit ByteSource(Supply supply) : supply_(std::move(supply)) {}
  // A file, or "-" for standard input, unpacked if it is gzipped.
  static ByteSource Open(const std::string& path);
  static ByteSource OfText(std::string text);

  // Skips a byte-order mark, if one comes next. After a UTF-16 mark, the rest is converted to
  // UTF-8.
  void FollowByteOrderMark();

  // Fills `buffer`, or as much of it as is left to read, and says how much that was.
  std::size_t Read(std::span<char> buffer);

  // The next bytes, up to `count`, without consuming them.
  std::string_view Peek(std::size_t count);
  void Skip(std::size_t peeked_count) { consumed_ += peeked_count; }
  void PutBack(std::string_view bytes) { ahead_.insert(consumed_, bytes); }

 private:
  std::size_t Draw(std::span<char> buffer);

  Supply supply_;  // Null after the end of the stream.
  std::uint64_t drawn_ = 0;
  std::string ahead_;  // Lookahead, which is read before the rest of the supply.
  std::size_t consumed_ = 0;
};

// The name of an input, for use in messages.
inline std::string NameOfInput(const std::string& path) {
  return path == "-" ? "standard input" : path;
}

}  // namespace plimsoll
