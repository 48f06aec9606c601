#include <gmock/gmock.h>

#include <plimsoll/formats/net/http.h>

namespace plimsoll::test {
namespace {

TEST(NameOfUrl, HasNoPasswordWhateverItHolds) {
  for (const char* password : {"secret", "se/cret", "se://cret", "se@cr/et"}) {
    EXPECT_EQ(NameOfUrl(std::string("https://user:") + password + "@example.com/api?token=secret"),
              "https://example.com/api");
  }
}

TEST(NameOfUrl, ShowsNothingWhereAPasswordCannotBeToldFromAQuery) {
  for (const char* url : {"https://user:se?cret@example.com", "https://user:s/e#cret@example.com",
                          "https://example.com/api?token=se@cret"}) {
    EXPECT_EQ(NameOfUrl(url), "(hidden URL)");
  }
}

}  // namespace
}  // namespace plimsoll::test
