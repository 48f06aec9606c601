# plimsoll_precompile(TARGET [OPTION])
#
# Has a library that links plimsoll_cluster reuse the headers that nearly all of those include. That
# takes a quarter off a clean build. OPTION is the library's own level of optimisation, if it has one,
# since GCC needs a precompiled header for each level.
#
# Only GCC's unity builds use them. In the other builds each file must include what it needs.
function(plimsoll_precompile target)
  if(NOT CMAKE_UNITY_BUILD OR NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR CMAKE_DISABLE_PRECOMPILE_HEADERS)
    return()
  endif()
  string(MAKE_C_IDENTIFIER "plimsoll_headers${ARGN}" headers)
  if(NOT TARGET ${headers})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cc CONTENT "")
    add_library(${headers} OBJECT ${PROJECT_BINARY_DIR}/empty.cc)
    target_link_libraries(${headers} PRIVATE plimsoll_cluster)
    target_compile_options(${headers} PRIVATE ${ARGN})
    target_precompile_headers(${headers} PRIVATE
      <algorithm> <cmath> <deque> <filesystem> <functional> <map> <numeric> <ranges> <set> <stop_token>
      <absl/container/flat_hash_map.h> <fmt/format.h> <fmt/ranges.h>
      <plimsoll/base/text.h>
      <plimsoll/cluster/compile/fields.h>
      <plimsoll/cluster/snapshot.h>
      <plimsoll/cluster/workloads.h>
      <plimsoll/proto/devices.pb.h>
      <plimsoll/proto/node.pb.h>
      <plimsoll/proto/policy.pb.h>
      <plimsoll/proto/results.pb.h>
      <plimsoll/proto/workload.pb.h>)
  endif()
  target_precompile_headers(${target} REUSE_FROM ${headers})
endfunction()
