add_executable(breve launcher/cache_commands.cpp launcher/launcher_library.cpp launcher/main.cpp)
target_link_libraries(breve PRIVATE breve_store breve_options ${CMAKE_DL_LIBS})
target_link_options(breve PRIVATE LINKER:--as-needed)
add_dependencies(breve jvm)

install(TARGETS breve RUNTIME DESTINATION bin)

# The page's style and scripts become string constants.
set(script_files elements.js charts.js code.js sites.js flame.js run.js comparison.js start.js)
list(TRANSFORM script_files PREPEND page/)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/style.css ${script_files})
file(READ page/style.css page_style)
foreach(script_file ${script_files})
  file(READ ${script_file} script)
  string(APPEND page_scripts "${script}")
endforeach()
configure_file(page/parts.cpp.in page_parts.cpp @ONLY)

find_package(CLI11 REQUIRED)
find_library(BREVE_ZIP_LIBRARY zip REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp compare/*.cpp inspect/*.cpp page/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(breve_tools STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/page_parts.cpp)
breve_precompile(breve_tools runtime/report/format/report.h)
target_link_libraries(breve_tools PUBLIC breve_report_format breve_installation breve_jit
  PRIVATE CLI11::CLI11 ${BREVE_ZIP_LIBRARY})

foreach(tool compare inspect)
  add_executable(breve-${tool} ${tool}/main.cpp)
  target_link_libraries(breve-${tool} PRIVATE breve_tools)
  target_link_options(breve-${tool} PRIVATE LINKER:--as-needed)
  add_dependencies(breve-${tool} breve)
  install(TARGETS breve-${tool} RUNTIME DESTINATION bin)
endforeach()
