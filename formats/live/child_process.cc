#include <array>
#include <csignal>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/formats/live/child_process.h>

namespace plimsoll {

ChildProcess::ChildProcess(std::vector<std::string> words) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  std::array ends{-1, -1};
  complaints_ = memfd_create("stderr", MFD_CLOEXEC);
  int failure = complaints_ < 0 || pipe2(ends.data(), O_CLOEXEC) != 0 ? errno : 0;
  output_ = ends[0];
  if (failure == 0) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, complaints_, STDERR_FILENO);
    failure = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
  }
  close(ends[1]);
  if (failure == 0) return;
  close(output_);
  close(complaints_);
  throw InputError(words[0] + (failure == ENOENT ? " is not on the PATH"
                                                 : " cannot be started: " +
                                                       std::generic_category().message(failure)));
}

ChildProcess::~ChildProcess() {
  close(output_);
  close(complaints_);
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  Wait();
}

std::size_t ChildProcess::Read(std::span<char> buffer) const {
  const ssize_t count = TEMP_FAILURE_RETRY(read(output_, buffer.data(), buffer.size()));
  if (count < 0) throw InputError("cannot be read: " + std::generic_category().message(errno));
  return count;
}

bool ChildProcess::Wait() {
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(id_, &status, 0));
  id_ = 0;
  return status == 0;
}

std::string ChildProcess::LastComplaint() const {
  std::array<char, 1024> tail{};
  const off_t from = std::max<off_t>(0, lseek(complaints_, 0, SEEK_END) - std::ssize(tail));
  const ssize_t count = pread(complaints_, tail.data(), tail.size(), from);
  const std::string_view text =
      Trim({tail.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))});
  return std::string(text.substr(text.rfind('\n') + 1));
}

}  // namespace plimsoll
