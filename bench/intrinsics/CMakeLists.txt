breve_java(breve_intrinsics_benchmark OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/classes
  SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/Intrinsics.java)
