file(GLOB sources CONFIGURE_DEPENDS *.java)
breve_java(breve_cliffs OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/classes SOURCES ${sources})
