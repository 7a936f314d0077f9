# BREVE_JDK: the target's JDK, whose jni.h we build against and whose class library the tests run.
# BREVE_JAVAC: a compiler that runs on this machine.
file(GLOB candidates ${CMAKE_SYSROOT}/usr/lib/jvm/java-17-openjdk*)
find_path(BREVE_JDK include/jni.h PATHS ${candidates} ENV JAVA_HOME
  NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
if(NOT BREVE_JDK)
  message(FATAL_ERROR "Breve needs OpenJDK 17: apt-get install openjdk-17-jdk-headless")
endif()

file(GLOB candidates /usr/lib/jvm/java-17-openjdk*/bin)
find_program(BREVE_JAVAC javac HINTS ${candidates} ENV JAVA_HOME PATH_SUFFIXES bin REQUIRED)

# Compiles SOURCES, with one call of javac, into the folder OUTPUT. `name` is the target.
function(breve_java name)
  cmake_parse_arguments(JAVA "" "OUTPUT" "SOURCES;OPTIONS" ${ARGN})
  add_custom_command(OUTPUT ${JAVA_OUTPUT}.stamp
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${JAVA_OUTPUT}
    COMMAND ${BREVE_JAVAC} -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -g -encoding UTF-8
            ${JAVA_OPTIONS} -d ${JAVA_OUTPUT} ${JAVA_SOURCES}
    COMMAND ${CMAKE_COMMAND} -E touch ${JAVA_OUTPUT}.stamp
    DEPENDS ${JAVA_SOURCES}
    COMMENT "Compiling Java for ${name}"
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS ${JAVA_OUTPUT}.stamp)
endfunction()
