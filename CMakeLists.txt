cmake_minimum_required(VERSION 3.25)
project(Plimsoll VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Tells what a Kubernetes cluster will do before it does it")

option(PLIMSOLL_TESTS "Build the tests and the benchmarks" ON)
option(PLIMSOLL_PYTHON "Build the Python module" OFF)
option(PLIMSOLL_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)  # The Python module is made of the same libraries.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# A unity build compiles each target as one batch. The headers cost more than most files do, so that is
# quickest, and a new file changes no batch but its own.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# Scores are compared exactly with Go's, which rounds after every operation on x86-64.
add_compile_options(-ffp-contract=off)
add_compile_options(-fopenmp-simd -fno-trapping-math)  # For base/vectorised.h.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                    $<$<BOOL:${PLIMSOLL_WERROR}>:-Werror>)
include(cmake/platform.cmake)

# With relative paths, build folders share their objects. Precompiled headers need the sloppiness.
find_program(CCACHE ccache)
if(CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()

include(cmake/dependencies.cmake)
include(cmake/precompiled_headers.cmake)
include(cmake/folder.cmake)

# A folder may use only those above it.
set(plimsoll_library_folders
    base
    proto
    config
    cluster
    cloud
    devices
    predicates
    processors
    engine/apiserver
    engine/scheduler
    engine/controllers
    engine/descheduler
    engine/autoscaling
    engine/cluster_autoscaler
    engine/karpenter
    engine/simulation
    engine/assembly
    analysis
    formats
    report
    api)
foreach(folder IN LISTS plimsoll_library_folders ITEMS cli)
  add_subdirectory(${folder})
endforeach()

if(PLIMSOLL_PYTHON)
  add_subdirectory(python)
endif()
if(NOT SKBUILD)
  add_subdirectory(sims/gpu-sharing gpu_sharing)
  add_subdirectory(sims/cpp-expander cpp_expander EXCLUDE_FROM_ALL)
  add_subdirectory(sims/cpp-policy cpp_policy EXCLUDE_FROM_ALL)
  add_subdirectory(packaging)
endif()

if(PLIMSOLL_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
  add_subdirectory(fuzz)
endif()
