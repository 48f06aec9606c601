#include <gmock/gmock.h>

#include <plimsoll/base/time.h>

#include "support/test_cluster.h"

namespace plimsoll::test {
namespace {

using std::chrono::seconds;
using testing::HasSubstr;

TEST(Duration, ReadsGoSpellings) {
  EXPECT_EQ(ParseDuration("0"), seconds(0));
  EXPECT_EQ(ParseDuration("1h30m"), seconds(5400));
  EXPECT_EQ(ParseDuration("0.5h"), seconds(1800));
  EXPECT_EQ(ParseDuration("-90s"), seconds(-90));
  EXPECT_EQ(ParseDuration("1500ms") + ParseDuration("500000us"), seconds(2));
}

TEST(Duration, RefusesWhatGoRefuses) {
  for (const char* text : {"", "10", "1d", "5 m", "m", "inf", "3000000h"}) {
    EXPECT_THAT(ErrorOf([&] { ParseDuration(text); }), HasSubstr("is not a duration")) << text;
  }
}

TEST(Time, IsTheSameInEveryZone) {
  EXPECT_EQ(ParseTime("1970-01-02T00:00:01Z"), Time(seconds(86'401)));
  EXPECT_EQ(ParseTime("2026-01-05T10:00:00+01:00"), ParseTime("2026-01-05T09:00:00Z"));
}

TEST(Time, WritesWhatItReadsBack) {
  for (const char* text : {"2024-02-29T23:59:59Z", "2026-01-05T09:00:00.25Z"}) {
    EXPECT_EQ(FormatTime(ParseTime(text)), text);
  }
}

TEST(Time, RefusesWhatIsNoMoment) {
  for (const char* text : {"2026-01-05", "2025-02-29T00:00:00Z", "2026-01-05T24:00:00Z",
                           "2026-01-05T09:00:00", "infinite-future"}) {
    EXPECT_THAT(ErrorOf([&] { ParseTime(text); }), HasSubstr("is not a time")) << text;
  }
}

}  // namespace
}  // namespace plimsoll::test
