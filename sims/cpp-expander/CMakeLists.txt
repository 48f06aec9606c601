cmake_minimum_required(VERSION 3.25)
project(CppExpander LANGUAGES CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(Plimsoll REQUIRED)
endif()

add_executable(cpp-expander main.cc)
target_link_libraries(cpp-expander PRIVATE Plimsoll::plimsoll)
