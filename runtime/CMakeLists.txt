# The parts that need no running VM. The tools and the unit tests use them too.
add_library(breve_installation STATIC
  installation/home.cpp installation/home_links.cpp installation/jdk.cpp installation/private_folder.cpp)
target_link_libraries(breve_installation PUBLIC fmt::fmt)

file(GLOB option_sources CONFIGURE_DEPENDS options/*.cpp)
add_library(breve_options STATIC ${option_sources})
target_link_libraries(breve_options PUBLIC fmt::fmt)

add_library(breve_command_line STATIC attach/command_line.cpp)
target_link_libraries(breve_command_line PUBLIC fmt::fmt)

add_library(breve_store STATIC cache/store.cpp)
target_link_libraries(breve_store PUBLIC breve_installation breve_vm)

find_package(nlohmann_json REQUIRED)
add_library(breve_report_format STATIC
  report/format/consistency.cpp report/format/json.cpp report/format/kind.cpp
  report/format/output.cpp report/format/perf_symbols.cpp)
target_link_libraries(breve_report_format PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

# Natives register themselves from static constructors, so a static library would lose them.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE
  REGEX "/runtime/((installation|options|report/format)/[a-z_]+|cache/store|attach/command_line)\\.cpp$")

add_library(jvm SHARED ${sources})
target_include_directories(jvm SYSTEM PRIVATE ${BREVE_JDK}/include ${BREVE_JDK}/include/linux)
set_source_files_properties(process/properties.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS
  "BREVE_VERSION=\"${PROJECT_VERSION}\";BREVE_MULTIARCH=\"${CMAKE_LIBRARY_ARCHITECTURE}\"")
breve_precompile(jvm
  vm/base/events.h vm/base/mutex.h vm/library/core_names.h vm/objects/exceptions.h vm/threads/thread.h)
target_link_libraries(jvm PRIVATE
  breve_command_line breve_store breve_options breve_report_format breve_jit breve_vm ${CMAKE_DL_LIBS})
target_link_libraries(jvm PRIVATE -Wl,--build-id=sha1 ${CMAKE_CURRENT_SOURCE_DIR}/cache/build_id.ld)
target_link_options(jvm PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/libjvm.map
  LINKER:--no-undefined LINKER:--as-needed LINKER:-Bsymbolic)
set_target_properties(jvm PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/breve
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/libjvm.map)

install(TARGETS jvm LIBRARY DESTINATION lib/breve)
