#include <filesystem>
#include <system_error>
#include <vector>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/formats/write/atomic_file.h>

namespace plimsoll {

AtomicFile::AtomicFile(std::string path) : path_(std::move(path)), spool_(std::tmpfile()) {
  // Now, and not after a long run.
  const std::filesystem::path folder = std::filesystem::path(path_).parent_path() / ".";
  if (!spool_ || access(folder.c_str(), W_OK) != 0) Fail();
  if (struct stat old{}; stat(path_.c_str(), &old) == 0 && !S_ISREG(old.st_mode)) {
    throw InputError("cannot be written: it is not a plain file").InFile(path_);
  }
}

void AtomicFile::Write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), spool_.get()) != bytes.size()) Fail();
}

bool AtomicFile::CopyTo(int descriptor) const {
  gzFile file = gzdopen(dup(descriptor), path_.ends_with(".gz") ? "wb" : "wbT");
  std::vector<char> buffer(std::size_t{1} << 16);
  bool is_whole = std::fseek(spool_.get(), 0, SEEK_SET) == 0;
  while (is_whole && std::feof(spool_.get()) == 0) {
    const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), spool_.get());
    is_whole = std::ferror(spool_.get()) == 0 && gzfwrite(buffer.data(), 1, count, file) == count;
  }
  return gzclose(file) == Z_OK && is_whole;
}

void AtomicFile::Commit() {
  const std::string draft = fmt::format("{}.{}.partial", path_, getpid());
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) Fail();
  // A file that was private stays so.
  if (struct stat old{}; stat(path_.c_str(), &old) == 0) fchmod(descriptor, old.st_mode);
  const bool is_done = CopyTo(descriptor) && fsync(descriptor) == 0 &&
                       std::rename(draft.c_str(), path_.c_str()) == 0;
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
