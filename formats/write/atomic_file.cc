#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/formats/write/atomic_file.h>

namespace plimsoll {

AtomicFile::AtomicFile(std::string path)
    : path_(std::move(path)),
      draft_path_(fmt::format("{}.{}.partial", path_, getpid())),
      descriptor_(open(draft_path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) Fail();
  // A file that was private stays so.
  if (struct stat old{}; stat(path_.c_str(), &old) == 0) fchmod(descriptor_, old.st_mode);
  file_ = gzdopen(dup(descriptor_), path_.ends_with(".gz") ? "wb" : "wbT");
}

AtomicFile::~AtomicFile() {
  if (file_ != nullptr) gzclose(file_);
  close(descriptor_);
  unlink(draft_path_.c_str());
}

void AtomicFile::Write(std::string_view bytes) {
  if (gzfwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) Fail();
}

void AtomicFile::Commit() {
  if (gzclose(std::exchange(file_, nullptr)) != Z_OK || fsync(descriptor_) != 0 ||
      std::rename(draft_path_.c_str(), path_.c_str()) != 0) {
    Fail();
  }
}

void AtomicFile::Fail() const {
  throw InputError("cannot be written: " + std::generic_category().message(errno)).InFile(path_);
}

}  // namespace plimsoll
