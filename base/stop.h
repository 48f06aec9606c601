#pragma once

#include <exception>
#include <stop_token>

namespace plimsoll {

// Thrown by work whose caller has asked it to stop.
class Stopped : public std::exception {
 public:
  const char* what() const noexcept override { return "stopped on request"; }
};

inline void ThrowIfStopped(const std::stop_token& stop) {
  if (stop.stop_requested()) [[unlikely]] {
    throw Stopped();
  }
}

}  // namespace plimsoll
