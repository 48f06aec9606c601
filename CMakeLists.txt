cmake_minimum_required(VERSION 3.25)
project(Plimsoll VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Tells what a Kubernetes cluster will do before it does it")

option(PLIMSOLL_TESTS "Build the tests and the benchmarks" ON)
option(PLIMSOLL_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# Scores are compared exactly with Go's, which rounds after every operation on x86-64.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wno-missing-field-initializers
                    $<$<BOOL:${PLIMSOLL_WERROR}>:-Werror>)
add_link_options(LINKER:--as-needed)

include(cmake/dependencies.cmake)
include(cmake/folder.cmake)

# A folder may use only those above it.
add_subdirectory(base)
add_subdirectory(proto)
add_subdirectory(config)
add_subdirectory(cluster)
add_subdirectory(predicates)
add_subdirectory(processors)
add_subdirectory(engine)
add_subdirectory(formats)
add_subdirectory(api)
add_subdirectory(cli)

if(PLIMSOLL_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
  add_subdirectory(fuzz)
endif()
