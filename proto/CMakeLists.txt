# Schemas import each other as "plimsoll/proto/NAME.proto", which is also how C++ includes them.
set(schema_root ${CMAKE_CURRENT_BINARY_DIR}/schemas)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(scratch ${CMAKE_CURRENT_BINARY_DIR}/scratch)
file(MAKE_DIRECTORY ${schema_root}/plimsoll ${generated}/plimsoll/proto ${scratch})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${schema_root}/plimsoll/proto SYMBOLIC)

file(GLOB schemas CONFIGURE_DEPENDS *.proto)
foreach(schema IN LISTS schemas)
  cmake_path(GET schema STEM name)
  set(stem ${generated}/plimsoll/proto/${name}.pb)
  # By way of a scratch folder, so that an edit to one schema recompiles only its own users.
  add_custom_command(
    OUTPUT ${stem}.cc ${stem}.h
    COMMAND protobuf::protoc -I ${schema_root} --cpp_out ${scratch} plimsoll/proto/${name}.proto
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${scratch}/plimsoll/proto/${name}.pb.cc
            ${scratch}/plimsoll/proto/${name}.pb.h ${generated}/plimsoll/proto
    DEPENDS ${schemas}
    COMMENT "Generating ${name}.pb.cc")
  list(APPEND sources ${stem}.cc)
endforeach()
add_custom_target(plimsoll_schemas DEPENDS ${sources})
add_library(plimsoll_proto STATIC ${sources})
add_dependencies(plimsoll_proto plimsoll_schemas)

# Generated files reuse the names of their statics, so they cannot share a unity batch.
set_target_properties(plimsoll_proto PROPERTIES UNITY_BUILD OFF)
target_compile_options(plimsoll_proto PRIVATE -w $<$<CONFIG:Release>:-O1>)
target_include_directories(plimsoll_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
target_link_libraries(plimsoll_proto PUBLIC protobuf::libprotobuf)
