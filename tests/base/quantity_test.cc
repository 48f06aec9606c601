#include <gmock/gmock.h>

#include <plimsoll/base/quantity.h>

#include "support/test_cluster.h"

namespace plimsoll::test {
namespace {

using testing::HasSubstr;

TEST(Quantity, ReadsEverySpelling) {
  const std::initializer_list<std::pair<const char*, std::int64_t>> millis = {
      {"2", 2000},        {"+2", 2000},          {"-1.5", -1500},     {".5", 500},
      {"5.", 5000},       {"250m", 250},         {"1k", 1'000'000},   {"1Ki", 1'024'000},
      {"0.5Ki", 512'000}, {"12e2", 1'200'000},   {"1E+3", 1'000'000}, {"1e-3", 1},
      {"2000000n", 2},    {"1M", 1'000'000'000}, {"007", 7000},       {"0e99", 0}};
  for (const auto& [text, expected] : millis) {
    EXPECT_EQ(Quantity::Parse(text).Millis(), expected) << text;
  }
}

TEST(Quantity, TellsExaFromAnExponent) {
  EXPECT_EQ(Quantity::Parse("1E"), Quantity::Parse("1e18"));
  EXPECT_EQ(Quantity::Parse("1E1"), Quantity::Parse("10"));
}

TEST(Quantity, RoundsAwayFromZeroToAThousandth) {
  EXPECT_EQ(Quantity::Parse("100001u").Millis(), 101);
  EXPECT_EQ(Quantity::Parse("1n").Millis(), 1);
  EXPECT_EQ(Quantity::Parse("1e-999").Millis(), 1);
  EXPECT_EQ(Quantity::Parse("-0.0001").Millis(), -1);
}

TEST(Quantity, SumsExactlyAndRoundsUpOnce) {
  EXPECT_EQ((Quantity::Parse("400m") + Quantity::Parse("400m")).Units(), 1);
  EXPECT_EQ(Quantity::Parse("1.1Gi").Units(), 1'181'116'007);
}

TEST(Quantity, RefusesWhatKubernetesRefuses) {
  for (const char* text :
       {"", "m", "1K", "1mi", "1GB", "1 Gi", "1e", "1e1.5", "--1", "1,5", "0x10"}) {
    EXPECT_THAT(ErrorOf([&] { Quantity::Parse(text); }), HasSubstr("is not a quantity")) << text;
  }
}

TEST(Quantity, HoldsAHugeVolumeButRefusesItAsAnAmount) {
  EXPECT_EQ(Quantity::Parse("1e999999999"), Quantity::Parse("8Ei"));
  EXPECT_THAT(ErrorOf([] { Quantity::Parse("8Ei").Units(); }), HasSubstr("past the limit"));
}

TEST(Quantity, WritesWhatItReadsBack) {
  for (const char* text : {"0", "250m", "1500m", "3", "1025", "512Mi", "7Ei", "-2Ki"}) {
    EXPECT_EQ(Quantity::Parse(text).ToString(), text);
  }
}

}  // namespace
}  // namespace plimsoll::test
