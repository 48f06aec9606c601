# Every dependency is a system package. The installed PlimsollConfig.cmake includes this file too.

set(plimsoll_missing "")

macro(plimsoll_find debian_package name)
  find_package(${name} QUIET ${ARGN})
  if(NOT ${name}_FOUND)
    list(APPEND plimsoll_missing ${debian_package})
  endif()
endmacro()

macro(plimsoll_find_module debian_package name)
  if(PkgConfig_FOUND)
    pkg_check_modules(${name} QUIET IMPORTED_TARGET ${ARGN})
  endif()
  if(NOT ${name}_FOUND)
    list(APPEND plimsoll_missing ${debian_package})
  endif()
endmacro()

macro(plimsoll_find_file debian_package command variable name)
  cmake_language(CALL ${command} ${variable} ${name})
  if(NOT ${variable})
    list(APPEND plimsoll_missing ${debian_package})
  endif()
endmacro()

plimsoll_find(libabsl-dev absl CONFIG)
plimsoll_find(libc6-dev Iconv)
plimsoll_find(libfmt-dev fmt CONFIG)
# A recent protobuf describes itself, with the parts of Abseil that it needs. Debian's does not.
find_package(Protobuf QUIET CONFIG)
if(NOT Protobuf_FOUND)
  plimsoll_find(libprotobuf-dev Protobuf MODULE)
endif()
plimsoll_find(libsimdjson-dev simdjson CONFIG)
plimsoll_find(libtbb-dev TBB CONFIG)
plimsoll_find(pkg-config PkgConfig)
plimsoll_find(zlib1g-dev ZLIB)
# conda-forge's coinutils.pc uses this variable without defining it, for libraries that we do not link.
list(APPEND PKG_CONFIG_ARGN --define-variable=PREFIX=/)
plimsoll_find_module(coinor-libcbc-dev cbc cbc osi-clp cgl coinutils)
plimsoll_find_module(libre2-dev re2 re2)
plimsoll_find_module(libutf8proc-dev utf8proc libutf8proc)
plimsoll_find_module(libxxhash-dev xxhash libxxhash)
plimsoll_find_module(libyaml-dev yaml yaml-0.1)

if(PROJECT_NAME STREQUAL "Plimsoll")  # These are not needed to use the library.
  plimsoll_find(libboost-dev Boost CONFIG)
  plimsoll_find(libcli11-dev CLI11 CONFIG)
  plimsoll_find(libeigen3-dev Eigen3 CONFIG)
  plimsoll_find_file(libmimalloc-dev find_library MIMALLOC_LIBRARY mimalloc)
  plimsoll_find_file(libmsgpack-cxx-dev find_path MSGPACK_INCLUDE_DIR msgpack.hpp)
  plimsoll_find_file(protobuf-compiler find_program PROTOC protoc)
endif()

if(plimsoll_missing)
  list(JOIN plimsoll_missing " " plimsoll_missing)
  message(FATAL_ERROR "Plimsoll needs packages that are missing. On Debian or Ubuntu:\n"
                      "  sudo apt-get install ${plimsoll_missing}\n"
                      "Elsewhere, environment.yml lists them for conda-forge.")
endif()

# RE2's .pc file asks for -std=c++11, which would override ours.
set_property(TARGET PkgConfig::re2 PROPERTY INTERFACE_COMPILE_OPTIONS "")
