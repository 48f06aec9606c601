#pragma once

#include <chrono>
#include <future>
#include <stop_token>

#include <pybind11/pybind11.h>

namespace plimsoll::python {

// Calls `work` without the GIL. Python handles signals only on its main thread and between calls,
// so the work goes to another thread while this one looks for Ctrl-C.
auto Interruptibly(const std::stop_source& stop, auto work) {
  std::future<decltype(work())> result;
  {
    const pybind11::gil_scoped_release released;
    result = std::async(std::launch::async, work);
    while (result.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
      const pybind11::gil_scoped_acquire held;
      if (PyErr_CheckSignals() == 0) continue;
      const std::exception_ptr interrupt = std::make_exception_ptr(pybind11::error_already_set());
      std::stop_source(stop).request_stop();
      const pybind11::gil_scoped_release for_plugins;
      result.wait();
      std::rethrow_exception(interrupt);
    }
  }
  return result.get();
}

}  // namespace plimsoll::python
