#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace plimsoll {

struct Console {
  std::ostream& out;
  std::ostream& err;
  bool colour = false;
  bool err_is_terminal = false;
  // Unless null, it ends the process once all is printed, which spares freeing a large cluster.
  void (*exit)(int status) = nullptr;
};

inline constexpr int kExitAnswered = 0;
inline constexpr int kExitConditionHolds = 1;
inline constexpr int kExitBadInput = 2;

// The whole program, given the words after its name. Returns its exit status.
int RunCommandLine(std::vector<std::string> words, const Console& console);

}  // namespace plimsoll
