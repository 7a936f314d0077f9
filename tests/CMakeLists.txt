find_package(GTest REQUIRED)
include(GoogleTest)

# A GoogleTest program of every source file below the given folders.
function(breve_test_program name)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  if(NOT sources)
    return()
  endif()
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE GTest::gmock GTest::gtest_main fmt::fmt)
  target_precompile_headers(${name} PRIVATE
    <filesystem> <functional> <random> <span> <fmt/core.h> <gmock/gmock.h> <gtest/gtest.h>)
  target_compile_definitions(${name} PRIVATE BREVE_TEST_JDK="${BREVE_TEST_JDK}")
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
endfunction()

set(BREVE_TEST_JDK /usr/lib/jvm/java-17-openjdk-amd64 CACHE PATH "The JDK that tests run over")

breve_test_program(breve_unit_tests vm jit runtime)
foreach(layer breve_runtime breve_jit breve_vm)
  if(TARGET ${layer} AND TARGET breve_unit_tests)
    target_link_libraries(breve_unit_tests PRIVATE ${layer})
  endif()
endforeach()
