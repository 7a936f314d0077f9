cmake_minimum_required(VERSION 3.25)

# The interpreter needs guaranteed tail calls and preserve_none, which Clang has from version 19.
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_CXX_COMPILER NAMES clang++-19 clang++ REQUIRED)
endif()

project(Breve VERSION 0.1.0 LANGUAGES CXX)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Jdk.cmake)

add_subdirectory(vm)
add_subdirectory(jit)
add_subdirectory(runtime)
add_subdirectory(tools)
add_subdirectory(examples EXCLUDE_FROM_ALL)
add_subdirectory(bench/endurance EXCLUDE_FROM_ALL)
add_subdirectory(bench/intrinsics EXCLUDE_FROM_ALL)
add_subdirectory(bench/memory EXCLUDE_FROM_ALL)
add_subdirectory(bench/startup EXCLUDE_FROM_ALL)

include(cmake/Package.cmake)

if(CMAKE_CROSSCOMPILING)
  configure_file(cmake/run-breve.in run-breve @ONLY
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endif()

option(BREVE_BUILD_TESTS "Build the tests and benchmarks" ON)
if(BREVE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
  add_subdirectory(bench/figures)
  add_subdirectory(bench/cliffs)
  add_subdirectory(bench/kernels)
endif()
