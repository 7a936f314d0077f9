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
  breve_precompile(${name})
  target_precompile_headers(${name} PRIVATE <random> <gmock/gmock.h> <gtest/gtest.h>)
  target_compile_definitions(${name} PRIVATE BREVE_TEST_JDK="${BREVE_JDK}")
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 600)
endfunction()

breve_test_program(breve_unit_tests vm jit runtime)
foreach(layer breve_command_line breve_options breve_store breve_jit breve_vm)
  if(TARGET ${layer} AND TARGET breve_unit_tests)
    target_link_libraries(breve_unit_tests PRIVATE ${layer})
  endif()
endforeach()

target_sources(breve_unit_tests PRIVATE
  ../runtime/foreign/a64.cpp ../runtime/foreign/x64.cpp)

# Under qemu one program cannot start another, as the tools do.
if(NOT CMAKE_CROSSCOMPILING)
  set(tool_tests tools)
endif()
breve_test_program(breve_system_tests harness system ${tool_tests})
add_dependencies(breve_system_tests breve)
target_link_libraries(breve_system_tests PRIVATE breve_vm)
target_compile_definitions(breve_system_tests PRIVATE
  BREVE_TEST_BUILD="${PROJECT_BINARY_DIR}"
  BREVE_TEST_JAVAC="${BREVE_JAVAC}"
  BREVE_TEST_PROGRAMS="${CMAKE_CURRENT_SOURCE_DIR}/java"
  BREVE_TEST_SOURCE="${PROJECT_SOURCE_DIR}"
  BREVE_TEST_SYSROOT="${CMAKE_SYSROOT}")

# Compiles the programs in `folder` into java/AREA. ctest lists the tests anew when one changes.
function(breve_test_area area folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.java)
  if(NOT sources)
    return()
  endif()
  breve_java(breve_java_${area} OUTPUT ${PROJECT_BINARY_DIR}/java/${area} SOURCES ${sources} ${ARGN}
    OPTIONS -Xlint:none -XDignore.symbol.file --add-modules=jdk.incubator.vector
            --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
            --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
            --add-exports=java.base/jdk.internal.vm.annotation=ALL-UNNAMED)
  add_dependencies(breve_system_tests breve_java_${area})
  set_property(TARGET breve_system_tests APPEND PROPERTY LINK_DEPENDS ${sources})
endfunction()

breve_test_area(system system/programs)
breve_test_area(service service ${CMAKE_CURRENT_SOURCE_DIR}/java/support/Check.java)
if(tool_tests)
  breve_test_area(tools tools/programs)
  add_dependencies(breve_system_tests breve-compare breve-inspect breve_examples)
  target_link_libraries(breve_system_tests PRIVATE breve_report_format)
endif()
breve_test_area(fuzz fuzz)
if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(fuzz/readers)
endif()
file(GLOB support CONFIGURE_DEPENDS java/support/*.java)
file(GLOB areas CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/java java/*)
list(FILTER areas EXCLUDE REGEX "^(README.md|support|since[0-9]+)$")
foreach(area ${areas})
  breve_test_area(${area} java/${area} ${support})
endforeach()

# Native code for the tests of JNI: a library beside the classes that load it, one that crashes,
# two that disturb the process, and a program that embeds the VM.
add_library(breve_test_natives MODULE native/natives.cpp)
set_target_properties(breve_test_natives PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/java)
add_library(breve_test_crashes MODULE native/crashes.cpp)
add_library(breve_test_neighbour MODULE native/neighbour.cpp)
add_library(breve_test_unruly MODULE native/unruly.cpp)
target_link_options(breve_test_unruly PRIVATE LINKER:-z,now)
add_executable(breve_test_embedder native/embedder.cpp)
target_link_libraries(breve_test_embedder PRIVATE jvm)
foreach(target breve_test_natives breve_test_crashes breve_test_neighbour breve_test_unruly
        breve_test_embedder)
  target_include_directories(${target} SYSTEM PRIVATE ${BREVE_JDK}/include ${BREVE_JDK}/include/linux)
  add_dependencies(breve_system_tests ${target})
endforeach()
# Two JVMTI agents, and a library that misuses JNI.
foreach(name meddler observer misuses)
  add_library(breve_test_${name} MODULE native/${name}.cpp)
  set_target_properties(breve_test_${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/java)
  target_include_directories(breve_test_${name} SYSTEM PRIVATE
    ${BREVE_JDK}/include ${BREVE_JDK}/include/linux)
  add_dependencies(breve_system_tests breve_test_${name})
endforeach()
target_compile_definitions(breve_system_tests PRIVATE BREVE_TEST_CMAKE="${CMAKE_COMMAND}")

# Each later JDK compiles the folders java/sinceN that it can, into java/jdkN.
add_library(breve_test_functions MODULE native/foreign_functions.cpp)
add_dependencies(breve_system_tests breve_test_functions)
set(later_jdks)
foreach(feature ${BREVE_LATER_JDKS})
  set(patterns java/support/Check.java java/support/since21/*.java)
  foreach(since RANGE 21 ${feature})
    list(APPEND patterns java/since${since}/*.java)
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  breve_java(breve_java_jdk${feature} OUTPUT ${PROJECT_BINARY_DIR}/java/jdk${feature}
    JAVAC ${BREVE_JDK_${feature}}/bin/javac SOURCES ${sources}
    OPTIONS -Xlint:none -source ${feature} --enable-preview --add-modules=jdk.incubator.vector
            --add-exports=java.base/jdk.internal.vm=ALL-UNNAMED)
  add_dependencies(breve_system_tests breve_java_jdk${feature})
  set_property(TARGET breve_system_tests APPEND PROPERTY LINK_DEPENDS ${sources})
  string(APPEND later_jdks "{${feature},\"${BREVE_JDK_${feature}}\"},")
endforeach()
set_source_files_properties(harness/machines.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS "BREVE_TEST_LATER_JDKS=${later_jdks}")
