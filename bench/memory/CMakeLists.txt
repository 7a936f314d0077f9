file(GLOB sources CONFIGURE_DEPENDS *.java)
breve_java(breve_memory_workloads OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/classes SOURCES ${sources})

add_custom_target(compare_collectors
  COMMAND ${BREVE_JDK}/bin/java -cp ${CMAKE_CURRENT_BINARY_DIR}/classes CompareCollectors
          $<TARGET_FILE:breve>
  DEPENDS breve_memory_workloads breve jvm
  USES_TERMINAL VERBATIM)
