# plimsoll_folder(NAME [COLD subfolders...] [PUBLIC libraries...] [PRIVATE libraries...])
#
# Makes the current folder's sources the library plimsoll_NAME, included as <plimsoll/FOLDER/file.h>.
# Each folder has an include root of its own, so including a folder that is not linked fails.
#
# COLD names the subfolders that no benchmark spends its time in, with "." for the folder's own files.
# They are optimised less, which takes a third off the time to compile them.
function(plimsoll_folder name)
  cmake_parse_arguments(arg "" "" "COLD;PUBLIC;PRIVATE" ${ARGN})
  set(library plimsoll_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")

  set(cold "")
  if(CMAKE_BUILD_TYPE STREQUAL Release)
    foreach(subfolder IN LISTS arg_COLD)
      if(subfolder STREQUAL .)
        file(GLOB found *.cc)
      else()
        file(GLOB_RECURSE found ${subfolder}/*.cc)
      endif()
      list(APPEND cold ${found})
    endforeach()
    list(FILTER cold EXCLUDE REGEX "/main\\.cc$")
    list(REMOVE_ITEM sources ${cold})
  endif()

  add_library(${library} STATIC ${sources})
  target_link_libraries(${library} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})

  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${root}/plimsoll/${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/plimsoll/${folder} SYMBOLIC)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${root}>)

  if(cold)
    add_library(${library}_cold OBJECT ${cold})
    target_include_directories(${library}_cold PRIVATE ${root})
    target_link_libraries(${library}_cold PRIVATE ${arg_PUBLIC} ${arg_PRIVATE})
    target_compile_options(${library}_cold PRIVATE -O1)
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:${library}_cold>)
  endif()

  if(TARGET plimsoll_cluster AND NOT name STREQUAL cluster)
    if(sources)
      plimsoll_precompile(${library})
    endif()
    if(cold)
      plimsoll_precompile(${library}_cold -O1)
    endif()
  endif()
endfunction()
