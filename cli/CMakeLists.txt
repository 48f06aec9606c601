plimsoll_folder(cli COLD . commands PUBLIC plimsoll_api PRIVATE CLI11::CLI11)
set_source_files_properties(arguments.cc PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON  # CLI11 is slow to compile, and seldom needs to be.
  SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS PLIMSOLL_VERSION="${PROJECT_VERSION}")

add_executable(plimsoll main.cc)
target_link_libraries(plimsoll PRIVATE plimsoll_cli)
# mimalloc takes a tenth off most commands. The sanitizers need their own allocator, and the library
# leaves the choice to the program that links it.
if(CMAKE_BUILD_TYPE STREQUAL Release)
  target_link_libraries(plimsoll PRIVATE ${MIMALLOC_LIBRARY})
endif()
set_target_properties(plimsoll PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
