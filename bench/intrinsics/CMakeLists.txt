breve_java(breve_intrinsics_benchmark OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/classes
  SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/Intrinsics.java ${CMAKE_CURRENT_SOURCE_DIR}/VectorUses.java
  OPTIONS --add-modules=jdk.incubator.vector)
