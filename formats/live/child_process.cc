#include <algorithm>
#include <array>
#include <csignal>
#include <iostream>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <poll.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/formats/live/child_process.h>
#include <plimsoll/formats/live/system.h>
#include <plimsoll/formats/printable.h>

namespace plimsoll {

namespace {

// Returns the reading end of a pipe that holds all of `text`, or -1. The text may have a token, so
// it must not go into a file.
int PipeHolding(std::string_view text) {
  std::array ends{-1, -1};
  if (OpenPipe(ends) != 0) return -1;
  fcntl(ends[1], F_SETFL, O_NONBLOCK);
  const bool is_whole = std::cmp_equal(write(ends[1], text.data(), text.size()), text.size());
  close(ends[1]);
  if (is_whole) return ends[0];
  close(ends[0]);
  errno = E2BIG;
  return -1;
}

}  // namespace

ChildProcess::ChildProcess(std::vector<std::string> words, Input input, std::string_view text) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  std::array ends{-1, -1};
  errors_ = OpenNamelessFile();
  int failure = errors_ < 0 || OpenPipe(ends) != 0 ? errno : 0;
  output_ = ends[0];
  const int given = input == Input::kText ? PipeHolding(text) : -1;
  if (input == Input::kText && given < 0) failure = errno;
  if (failure == 0) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (input == Input::kText) {
      posix_spawn_file_actions_adddup2(&actions, given, STDIN_FILENO);
    } else if (input == Input::kNone || isatty(STDIN_FILENO) == 0) {
      posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    }
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors_, STDERR_FILENO);
    failure = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), Environment());
    posix_spawn_file_actions_destroy(&actions);
  }
  close(ends[1]);
  close(given);
  if (failure == 0) return;
  close(output_);
  close(errors_);
  throw InputError(words[0] + (failure == ENOENT ? " is not on the PATH"
                                                 : " cannot be started: " +
                                                       std::generic_category().message(failure)));
}

ChildProcess::~ChildProcess() {
  close(output_);
  close(errors_);
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  Wait();
}

std::size_t ChildProcess::Read(std::span<char> buffer) {
  // Text that is followed by a whole pause is a prompt. An error is followed by the exit.
  constexpr int kPauseMillis = 250;
  pollfd output{.fd = output_, .events = POLLIN};
  for (off_t before = ErrorBytes();
       Uninterrupted([&] { return poll(&output, 1, kPauseMillis); }) == 0; before = ErrorBytes()) {
    PassOnErrorsUpTo(before);
  }
  const ssize_t count = Uninterrupted([&] { return read(output_, buffer.data(), buffer.size()); });
  if (count < 0) throw InputError("cannot be read: " + std::generic_category().message(errno));
  return count;
}

bool ChildProcess::Wait() {
  int status = 0;
  const auto waited = Uninterrupted([&] { return waitpid(id_, &status, 0); });
  id_ = 0;
  return waited > 0 && status == 0;
}

off_t ChildProcess::ErrorBytes() const {
  struct stat file{};
  fstat(errors_, &file);
  return file.st_size;
}

std::string ChildProcess::ErrorsBetween(off_t from, off_t to) const {
  constexpr off_t kMostBytes = 8192;
  from = std::max(from, to - kMostBytes);
  std::string text(to - from, '\0');
  text.resize(std::max<ssize_t>(pread(errors_, text.data(), text.size(), from), 0));
  std::erase(text, '\r');
  return text;
}

void ChildProcess::PassOnErrorsUpTo(off_t end) {
  const std::string text = ErrorsBetween(std::exchange(errors_passed_on_, end), end);
  if (text.empty()) return;
  std::vector<std::string> lines;
  for (const std::string_view line : Split(text, "\n")) lines.push_back(Printable(line));
  // On a terminal, the text takes the place of the progress bar.
  std::cerr << fmt::format("{}{}", isatty(STDERR_FILENO) != 0 ? "\x1b[K" : "",
                           fmt::join(lines, "\n"));
}

std::vector<std::string> ChildProcess::LastErrorLines() const {
  const bool is_all_seen = errors_passed_on_ == ErrorBytes();
  const std::size_t most = is_all_seen ? 1 : 4;
  const std::string text = ErrorsBetween(is_all_seen ? 0 : errors_passed_on_, ErrorBytes());
  std::vector<std::string> lines;
  for (const std::string_view line : Split(text, "\n")) {
    if (Trim(line).empty()) continue;
    std::erase(lines, Trim(line));  // kubectl tries several times, and fails alike.
    lines.emplace_back(Trim(line));
    if (lines.size() > most) lines.erase(lines.begin());
  }
  return lines;
}

}  // namespace plimsoll
