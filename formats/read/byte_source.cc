#include <cerrno>
#include <memory>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <iconv.h>
#include <unistd.h>
#include <zlib.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/formats/read/byte_source.h>

namespace plimsoll {
namespace {

[[noreturn]] void ThrowUnreadable() {
  throw InputError("cannot be read: " + std::generic_category().message(errno));
}

// Converts `wide` from `encoding` to UTF-8.
ByteSource::Supply Recoded(ByteSource wide, const char* encoding) {
  constexpr std::size_t kChunk = std::size_t{64} << 10;
  const std::shared_ptr<void> converter(iconv_open("UTF-8", encoding), iconv_close);
  return [converter, wide = std::move(wide),
          narrow = ByteSource::OfText("")](std::span<char> buffer) mutable {
    if (const std::size_t count = narrow.Read(buffer)) return count;
    std::string input(wide.Peek(kChunk));
    std::string output(2 * kChunk, '\0');
    char* from = input.data();
    char* to = output.data();
    std::size_t left = input.size();
    std::size_t room = output.size();
    // iconv stops at a character that is invalid, or split between chunks. Only an invalid one
    // makes the next call stop without any progress.
    iconv(converter.get(), &from, &left, &to, &room);
    if (left > 0 && left == input.size()) throw InputError("its UTF-16 is damaged or cut short");
    wide.Skip(input.size() - left);
    narrow = ByteSource::OfText(output.substr(0, output.size() - room));
    return narrow.Read(buffer);
  };
}

}  // namespace

ByteSource ByteSource::Open(const std::string& path) {
  gzFile opened = path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe");
  if (opened == nullptr) ThrowUnreadable();
  gzbuffer(opened, 32 << 10);
  return ByteSource([file = std::shared_ptr<gzFile_s>(opened, gzclose)](std::span<char> buffer) {
    const std::size_t count = gzfread(buffer.data(), 1, buffer.size(), file.get());
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (status == Z_ERRNO) ThrowUnreadable();
    if (status != Z_OK) throw InputError("the gzip data is damaged or cut short");
    return count;
  });
}

ByteSource ByteSource::OfText(std::string text) {
  ByteSource source(nullptr);
  source.ahead_ = std::move(text);
  return source;
}

void ByteSource::FollowByteOrderMark() {
  if (Peek(3) == "\xEF\xBB\xBF") {
    Skip(3);
  } else if (Peek(2) == "\xFF\xFE" || Peek(2) == "\xFE\xFF") {
    const char* encoding = Peek(1) == "\xFF" ? "UTF-16LE" : "UTF-16BE";
    Skip(2);
    *this = ByteSource(Recoded(std::move(*this), encoding));
  }
}

std::size_t ByteSource::Draw(std::span<char> buffer) {
  std::size_t filled = 0;
  while (supply_ && filled < buffer.size()) {
    const std::size_t count = supply_(buffer.subspan(filled));
    if (count == 0) supply_ = nullptr;
    filled += count;
  }
  drawn_ += filled;
  if (drawn_ > limits::kInputBytes) {
    throw InputError(
        fmt::format("is past the limit of {} GiB, once unpacked", limits::kInputBytes >> 30));
  }
  return filled;
}

std::size_t ByteSource::Read(std::span<char> buffer) {
  const std::size_t copied = ahead_.copy(buffer.data(), buffer.size(), consumed_);
  consumed_ += copied;
  return copied + Draw(buffer.subspan(copied));
}

std::string_view ByteSource::Peek(std::size_t count) {
  if (supply_ && ahead_.size() < consumed_ + count) {
    ahead_.erase(0, std::exchange(consumed_, 0));
    const std::size_t had = ahead_.size();
    ahead_.resize(count);
    ahead_.resize(had + Draw(std::span(ahead_).subspan(had)));
  }
  return std::string_view(ahead_).substr(consumed_, count);
}

}  // namespace plimsoll
