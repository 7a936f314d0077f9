add_executable(breve launcher/cache_commands.cpp launcher/launcher_library.cpp launcher/main.cpp)
target_link_libraries(breve PRIVATE breve_store breve_options ${CMAKE_DL_LIBS})
target_link_options(breve PRIVATE LINKER:--as-needed)
add_dependencies(breve jvm)

install(TARGETS breve RUNTIME DESTINATION bin)
