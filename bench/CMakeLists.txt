find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS programs/*.java)
breve_java(breve_benchmark_programs OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/classes SOURCES ${sources})

# The program holds the whole VM, so that it can call what libjvm.so hides. It takes that library's
# name and exports, which makes the JDK's libraries bind to it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(breve_benchmarks ${sources} ../tests/harness/process.cpp $<TARGET_OBJECTS:jvm>)
get_target_property(vm_libraries jvm LINK_LIBRARIES)
target_link_libraries(breve_benchmarks PRIVATE ${vm_libraries} benchmark::benchmark_main)
target_link_options(breve_benchmarks PRIVATE LINKER:--soname=libjvm.so LINKER:--export-dynamic
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/runtime/libjvm.map)
target_include_directories(breve_benchmarks SYSTEM PRIVATE
  ${BREVE_JDK}/include ${BREVE_JDK}/include/linux)
target_compile_definitions(breve_benchmarks PRIVATE
  BREVE_BENCH_CLASSES="${CMAKE_CURRENT_BINARY_DIR}/classes"
  BREVE_BENCH_JAVA_TESTS="${PROJECT_SOURCE_DIR}/tests/java"
  BREVE_BENCH_JDK="${BREVE_JDK}"
  BREVE_BENCH_LAUNCHER="$<TARGET_FILE:breve>")
add_dependencies(breve_benchmarks breve breve_benchmark_programs)

# This benchmark compiles sources of the tests, which change apart from it.
if(NOT CMAKE_CROSSCOMPILING)
  add_test(NAME Benchmarks.OptimizerRateRuns
           COMMAND breve_benchmarks --benchmark_filter=compileRate/optimizer)
  set_tests_properties(Benchmarks.OptimizerRateRuns PROPERTIES PASS_REGULAR_EXPRESSION "methods=[1-9]")
endif()
