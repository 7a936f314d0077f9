file(GLOB sources CONFIGURE_DEPENDS *.java)
breve_java(breve_startup_programs OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/classes SOURCES ${sources})
