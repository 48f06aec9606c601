#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

struct gzFile_s;

namespace plimsoll {

// The bytes of a file, of standard input or of a text, unpacked if they are gzipped.
class ByteSource {
 public:
  // "-" is standard input. Throws InputError, as does reading.
  static ByteSource Open(const std::string& path);
  static ByteSource OfText(std::string text);

  // Fills `buffer`, or as much of it as is left to read, and says how much that was.
  std::size_t Read(std::span<char> buffer);

  // The next bytes, up to `count`, without consuming them.
  std::string_view Peek(std::size_t count);
  void Skip(std::size_t peeked_count) { consumed_ += peeked_count; }

 private:
  struct Closer {
    void operator()(gzFile_s* file) const;
  };

  std::size_t ReadFile(std::span<char> buffer);

  std::unique_ptr<gzFile_s, Closer> file_;
  std::string ahead_;  // These come before the rest of the file.
  std::size_t consumed_ = 0;
};

}  // namespace plimsoll
