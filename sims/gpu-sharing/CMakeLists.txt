# It also builds alone, against an installed Plimsoll.
cmake_minimum_required(VERSION 3.25)
project(GpuSharing LANGUAGES CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(Plimsoll REQUIRED)
endif()
find_package(CLI11 CONFIG REQUIRED)

add_executable(gpu-sharing experiment.cc fragmentation.cc gpus.cc main.cc policies.cc trace.cc)
target_link_libraries(gpu-sharing PRIVATE Plimsoll::plimsoll CLI11::CLI11 simdjson::simdjson TBB::tbb ZLIB::ZLIB)
# The paper's scores are truncated, so they depend on each rounding.
target_compile_options(gpu-sharing PRIVATE -ffp-contract=off)
set_target_properties(gpu-sharing PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/sims)
