file(GLOB sources CONFIGURE_DEPENDS *.java)
breve_java(breve_startup_programs OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/classes SOURCES ${sources})

add_custom_target(compare_starts
  COMMAND ${BREVE_JDK}/bin/java -cp ${CMAKE_CURRENT_BINARY_DIR}/classes CompareStarts
          $<TARGET_FILE:breve>
  DEPENDS breve_startup_programs breve jvm
  USES_TERMINAL VERBATIM)
