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
  cmake_parse_arguments(JAVA "" "OUTPUT;JAVAC" "SOURCES;OPTIONS" ${ARGN})
  if(NOT JAVA_JAVAC)
    set(JAVA_JAVAC ${BREVE_JAVAC})
  endif()
  add_custom_command(OUTPUT ${JAVA_OUTPUT}.stamp
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${JAVA_OUTPUT}
    COMMAND ${JAVA_JAVAC} -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -g -encoding UTF-8
            ${JAVA_OPTIONS} -d ${JAVA_OUTPUT} ${JAVA_SOURCES}
    COMMAND ${CMAKE_COMMAND} -E touch ${JAVA_OUTPUT}.stamp
    DEPENDS ${JAVA_SOURCES}
    COMMENT "Compiling Java for ${name}"
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS ${JAVA_OUTPUT}.stamp)
endfunction()

# BREVE_LATER_JDKS: the other supported JDKs that are installed, for tests. BREVE_JDK_21 and so on
# name them. `./dev jdks` puts them in the cache folder.
set(cache $ENV{XDG_CACHE_HOME})
if(NOT cache)
  set(cache $ENV{HOME}/.cache)
endif()
file(GLOB releases CONFIGURE_DEPENDS /usr/lib/jvm/*/release ${cache}/breve-dev/jdk*/lib/jvm/release)
set(BREVE_LATER_JDKS)
foreach(release ${releases})
  file(STRINGS ${release} version REGEX "^JAVA_VERSION=")
  cmake_path(GET release PARENT_PATH root)
  if(version MATCHES "=\"(21|25)[.\"]" AND EXISTS ${root}/bin/javac AND NOT CMAKE_CROSSCOMPILING)
    list(APPEND BREVE_LATER_JDKS ${CMAKE_MATCH_1})
    set(BREVE_JDK_${CMAKE_MATCH_1} ${root})
  endif()
endforeach()
list(REMOVE_DUPLICATES BREVE_LATER_JDKS)
