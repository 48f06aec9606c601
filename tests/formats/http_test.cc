#include <gmock/gmock.h>

#include <plimsoll/formats/net/http.h>

namespace plimsoll::test {
namespace {

TEST(NameOfUrl, HasNoPasswordWhateverItHolds) {
  for (const char* password : {"secret", "se/cret", "se#cret", "se?cret", "se@cr/et"}) {
    EXPECT_EQ(NameOfUrl(std::string("https://user:") + password + "@example.com/api?token=secret"),
              "https://example.com/api");
  }
}

}  // namespace
}  // namespace plimsoll::test
