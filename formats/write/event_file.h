#pragma once

#include <plimsoll/formats/write/atomic_file.h>
#include <plimsoll/proto/simulate.pb.h>

namespace plimsoll {

// A simulation's events, one a line: as JSON, or as CSV if the name has .csv. Throws InputError.
class EventFile {
 public:
  explicit EventFile(const std::string& path);

  void Add(const results::Event& event);
  void Commit() { file_.Commit(); }

 private:
  AtomicFile file_;
  bool is_csv_;
};

}  // namespace plimsoll
