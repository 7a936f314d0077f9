breve_java(breve_endurance OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/classes
  SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/Endurance.java)
