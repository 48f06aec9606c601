#pragma once

#include <string>
#include <string_view>

struct gzFile_s;

namespace plimsoll {

// A file that appears under its name whole, or not at all. It is gzipped if the name ends in .gz.
// Throws InputError.
class AtomicFile {
 public:
  explicit AtomicFile(std::string path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  // Unless it was committed, leaves no trace.
  ~AtomicFile();

  void Write(std::string_view bytes);
  void Commit();

 private:
  [[noreturn]] void Fail() const;

  std::string path_;
  std::string draft_path_;
  int descriptor_ = -1;
  gzFile_s* file_ = nullptr;
};

}  // namespace plimsoll
