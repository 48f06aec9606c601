# plimsoll_folder(NAME [PUBLIC libraries...] [PRIVATE libraries...])
#
# Makes the current folder's sources the library plimsoll_NAME, included as <plimsoll/NAME/file.h>.
# Each folder has an include root of its own, so including a folder that is not linked fails.
function(plimsoll_folder name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(plimsoll_${name} STATIC ${sources})

  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root}/plimsoll)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/plimsoll/${name} SYMBOLIC)
  target_include_directories(plimsoll_${name} PUBLIC $<BUILD_INTERFACE:${root}>)
  target_link_libraries(plimsoll_${name} ${ARGN})
endfunction()
