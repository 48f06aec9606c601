#pragma once

#include <span>
#include <string>
#include <vector>

#include <sys/types.h>

namespace plimsoll {

// A program from PATH, started without a shell and with no input. Throws InputError.
class ChildProcess {
 public:
  explicit ChildProcess(std::vector<std::string> words);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  // Ends it, if it still runs.
  ~ChildProcess();

  // Some of its standard output; 0 at the end.
  std::size_t Read(std::span<char> buffer) const;
  // Waits for its end, and returns whether it succeeded.
  bool Wait();
  // The last line that it wrote to standard error.
  std::string LastComplaint() const;

 private:
  pid_t id_ = 0;
  int output_ = -1;
  int complaints_ = -1;  // A file in memory, so that writing to it never blocks.
};

}  // namespace plimsoll
