#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <plimsoll/base/input_error.h>
#include <plimsoll/formats/read/byte_source.h>

namespace plimsoll {

struct HttpRequest {
  std::string url;  // http:// or https://, with its query already encoded.
  // Such as "Authorization: Bearer ...". A request that has any follows no redirect.
  std::vector<std::string> headers;
  // How long to wait for the connection, and then for each next byte.
  int timeout_seconds = 60;
};

// Starts a GET with the user's curl, which brings their proxy and certificates, and returns the
// body as it arrives. The URL and the headers reach curl through its standard input, so that no
// list of processes shows them.
//
// Reading throws InputError for an error status, a time-out or a reply that is cut off, so trust
// the body only after reading to its end. The error's file is NameOfUrl(request.url).
ByteSource HttpGet(const HttpRequest& request);

// Whether reading a body threw `error` because the server answered with this status.
bool HasHttpStatus(const InputError& error, int status);

// The URL for messages, without the user, password and query, which may be secret.
std::string NameOfUrl(std::string_view url);

// Percent-encodes `text` for use as one value in a query.
std::string UrlEncoded(std::string_view text);

}  // namespace plimsoll
