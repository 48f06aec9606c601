#include <array>
#include <cerrno>
#include <filesystem>
#include <random>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/formats/write/atomic_file.h>
#include <plimsoll/formats/write/deferred_signals.h>
#include <plimsoll/formats/write/output_paths.h>

namespace plimsoll {

AtomicFile::AtomicFile(std::string path)
    : path_(std::move(path)), target_(TargetOfOutput(path_)), spool_(std::tmpfile()) {
  // Fails now rather than after a long run.
  if (struct stat old{}; stat(path_.c_str(), &old) == 0 && !S_ISREG(old.st_mode)) {
    throw InputError("cannot be written: it is not a plain file").InFile(path_);
  }
  if (!spool_ || access((target_.parent_path() / ".").c_str(), W_OK) != 0) Fail();
}

void AtomicFile::Write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), spool_.get()) != bytes.size()) Fail();
}

bool AtomicFile::CopyTo(int descriptor) const {
  std::array<char, std::size_t{1} << 16> buffer{};
  gzFile file = gzdopen(dup(descriptor), Lowercase(path_).ends_with(".gz") ? "wb" : "wbT");
  bool is_whole = std::fseek(spool_.get(), 0, SEEK_SET) == 0;
  while (is_whole && std::feof(spool_.get()) == 0) {
    const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), spool_.get());
    is_whole = std::ferror(spool_.get()) == 0 && gzfwrite(buffer.data(), 1, count, file) == count;
    if (DeferredSignals::AnyPending()) {
      errno = EINTR;
      is_whole = false;
    }
  }
  return gzclose(file) == Z_OK && is_whole;
}

void AtomicFile::Commit() {
  const DeferredSignals until_the_draft_is_gone;
  const std::string draft =
      fmt::format("{}.{:08x}.partial", target_.string(), std::random_device()());
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) Fail();
  // Keeps the old file's permissions, so that a private file stays private.
  if (struct stat old{}; stat(target_.c_str(), &old) == 0) fchmod(descriptor, old.st_mode);
  const bool is_done = CopyTo(descriptor) && fsync(descriptor) == 0 &&
                       std::rename(draft.c_str(), target_.c_str()) == 0;
  const int cause = errno;
  close(descriptor);
  if (is_done) return;
  unlink(draft.c_str());
  errno = cause;
  Fail();
}

void AtomicFile::Fail() const {
  throw InputError("cannot be written: " + std::generic_category().message(errno)).InFile(path_);
}

}  // namespace plimsoll
