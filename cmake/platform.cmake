# The flags that differ between compilers and linkers.

# By default GCC spends a tenth of its time collecting garbage in a heap that is still small.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1048576>)

# Some libraries ask for this flag, and a precompiled header must have the flags of its users.
add_compile_options(-pthread)

if(APPLE)
  add_link_options(LINKER:-dead_strip_dylibs)
  set(plimsoll_module_link_options LINKER:-exported_symbol,_PyInit__native)
else()
  add_compile_options(-fno-semantic-interposition)
  add_link_options(LINKER:--as-needed)
  set(plimsoll_module_link_options LINKER:--exclude-libs,ALL)
endif()

# Before version 20, libc++ has std::stop_token only on request.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(_LIBCPP_VERSION version plimsoll_has_libcxx)
if(plimsoll_has_libcxx)
  add_compile_options(-fexperimental-library)
  add_compile_definitions(BOOST_NO_CXX98_FUNCTION_BASE)  # Boost before 1.81 expects std::unary_function.
  add_link_options(-fexperimental-library)
endif()
