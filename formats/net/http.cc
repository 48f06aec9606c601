#include <algorithm>
#include <memory>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <plimsoll/base/input_error.h>
#include <plimsoll/base/text.h>
#include <plimsoll/formats/live/child_process.h>
#include <plimsoll/formats/net/http.h>

namespace plimsoll {
namespace {

// One line of curl's configuration file.
std::string CurlSetting(std::string_view name, std::string_view value) {
  if (std::ranges::any_of(value, absl::ascii_iscntrl)) {
    throw InputError(fmt::format("the request's {} has a line break or control character", name));
  }
  return fmt::format("{} = \"{}\"\n", name,
                     absl::StrReplaceAll(std::string(value), {{"\\", "\\\\"}, {"\"", "\\\""}}));
}

std::string CurlConfiguration(const HttpRequest& request) {
  const std::string lower = Lowercase(request.url);
  const bool is_secure = lower.starts_with("https://");
  if (!is_secure && !lower.starts_with("http://")) {
    throw InputError("is not a URL that starts with http:// or https://");
  }
  const std::string seconds = std::to_string(request.timeout_seconds);
  std::string text = "silent\nshow-error\nfail\ngloboff\ncompressed\nlocation\n" +
                     CurlSetting("url", request.url) +
                     CurlSetting("proto", is_secure ? "=https" : "=http,https") +
                     CurlSetting("max-redirs", request.headers.empty() ? "5" : "0") +
                     CurlSetting("connect-timeout", seconds) + CurlSetting("speed-time", seconds) +
                     CurlSetting("speed-limit", "1");
  for (const std::string& header : request.headers) text += CurlSetting("header", header);
  return text;
}

std::string HttpStatusText(int status) {
  return fmt::format("the server answered with HTTP status {}", status);
}

// curl's last words are "curl: (EXIT CODE) TEXT", and at times some advice after that.
std::string CurlProblem(const std::vector<std::string>& lines, int timeout_seconds) {
  static const RE2 kFailure(R"(curl: \((\d+)\) (.*))");
  static const RE2 kStatus(R"(error: (\d{3}))");
  for (const std::string& line : lines) {
    int code = 0;
    std::string text;
    if (!RE2::FullMatch(line, kFailure, &code, &text)) continue;
    if (int status = 0; code == 22 && RE2::PartialMatch(text, kStatus, &status)) {
      return HttpStatusText(status);
    }
    if (code == 18) return "the reply was cut off";
    if (code == 28) return "the server sent nothing for " + Counted(timeout_seconds, "second");
    if (code == 47) return "the server redirects the request; give the address that it leads to";
    return "the request failed: " + text;
  }
  return lines.empty() ? "the request failed" : "the request failed: " + lines.front();
}

}  // namespace

ByteSource HttpGet(const HttpRequest& request) {
  const std::string name = NameOfUrl(request.url);
  std::shared_ptr<ChildProcess> curl;
  WithinFile(name, [&] {
    // --disable leaves out the user's .curlrc, which could add text to the body.
    curl = std::make_shared<ChildProcess>(
        std::vector<std::string>{"curl", "--disable", "--config", "-"}, ChildProcess::Input::kText,
        CurlConfiguration(request));
  });
  return ByteSource([curl, name, seconds = request.timeout_seconds](std::span<char> buffer) {
    const std::size_t count = curl->Read(buffer);
    if (count == 0 && !curl->Wait()) {
      throw InputError(CurlProblem(curl->LastErrorLines(), seconds)).InFile(name);
    }
    return count;
  });
}

bool HasHttpStatus(const InputError& error, int status) {
  return error.problem().ends_with(HttpStatusText(status));
}

std::string NameOfUrl(std::string_view url) {
  // A password may hold a slash, so a URL with an @ in its path loses its host too.
  static const RE2 kUser("^([^:/@]*://)?[^?#]*@");
  static const RE2 kQuery("(?s)[?#].*");
  // Such an @ either ends a password or is inside a token, so neither side of it is safe to show.
  static const RE2 kAtInQuery("(?s)[?#].*@");
  if (RE2::PartialMatch(url, kAtInQuery)) return "(hidden URL)";
  std::string name(url);
  RE2::Replace(&name, kUser, R"(\1)");
  RE2::Replace(&name, kQuery, "");
  return name;
}

std::string UrlEncoded(std::string_view text) {
  std::string encoded;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_plain =
        absl::ascii_isalnum(byte) || std::string_view("-._~").find(letter) != std::string::npos;
    encoded += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return encoded;
}

}  // namespace plimsoll
