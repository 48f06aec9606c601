#include <cerrno>
#include <system_error>

#include <unistd.h>
#include <zlib.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/formats/read/byte_source.h>

namespace plimsoll {

void ByteSource::Closer::operator()(gzFile_s* file) const { gzclose(file); }

ByteSource ByteSource::Open(const std::string& path) {
  ByteSource source;
  source.file_.reset(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"));
  if (!source.file_) throw InputError("cannot be read: " + std::generic_category().message(errno));
  gzbuffer(source.file_.get(), 32 << 10);
  return source;
}

ByteSource ByteSource::OfText(std::string text) {
  ByteSource source;
  source.ahead_ = std::move(text);
  return source;
}

std::size_t ByteSource::ReadFile(std::span<char> buffer) {
  if (!file_ || buffer.empty()) return 0;
  const std::size_t count = gzfread(buffer.data(), 1, buffer.size(), file_.get());
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO)
    throw InputError("cannot be read: " + std::generic_category().message(errno));
  if (status != Z_OK) throw InputError("the gzip data is damaged or cut short");
  return count;
}

std::size_t ByteSource::Read(std::span<char> buffer) {
  const std::size_t copied = ahead_.copy(buffer.data(), buffer.size(), consumed_);
  consumed_ += copied;
  return copied + ReadFile(buffer.subspan(copied));
}

std::string_view ByteSource::Peek(std::size_t count) {
  if (const std::size_t had = ahead_.size(); had < consumed_ + count) {
    ahead_.resize(consumed_ + count);
    ahead_.resize(had + ReadFile(std::span(ahead_).subspan(had)));
  }
  return std::string_view(ahead_).substr(consumed_, count);
}

}  // namespace plimsoll
