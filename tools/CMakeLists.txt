add_executable(breve launcher/launcher_library.cpp launcher/main.cpp)
target_link_libraries(breve PRIVATE breve_installation breve_options ${CMAKE_DL_LIBS})
target_link_options(breve PRIVATE LINKER:--as-needed)
add_dependencies(breve jvm)

install(TARGETS breve RUNTIME DESTINATION bin)
