#include <cstdlib>

#include <gmock/gmock.h>

int main(int argc, char** argv) {
  // Every run tries the same cases, unless asked for others: RC_PARAMS="seed=7 max_success=5000".
  setenv("RC_PARAMS", "seed=1 max_success=40", /*replace=*/0);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
