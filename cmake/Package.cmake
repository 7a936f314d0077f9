# The Debian package. It holds what `cmake --install` installs, under /usr.
install(DIRECTORY docs/ DESTINATION share/doc/breve)
install(PROGRAMS cmake/prepare-installation DESTINATION lib/breve)

# What is staged for a package is prepared on the machine where that is installed.
if(NOT CMAKE_CROSSCOMPILING)
  install(CODE [[
    if("$ENV{DESTDIR}" STREQUAL "" AND NOT CMAKE_INSTALL_PREFIX MATCHES "/_CPack_Packages/")
      execute_process(COMMAND "${CMAKE_INSTALL_PREFIX}/lib/breve/prepare-installation")
    endif()]])
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME breve)
set(CPACK_PACKAGE_CONTACT "The Breve project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Java virtual machine for OpenJDK's class library")
set(CPACK_PACKAGE_DESCRIPTION
  "The breve command takes the place of java, over the class library of an installed JDK.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA postinst prerm triggers)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${PROJECT_SOURCE_DIR}/cmake/debian/)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SECTION java)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "openjdk-17-jdk-headless, libdeflate0, libhwy1, libisal2, libssl3")

# dpkg-shlibdeps cannot see the instruction decoder, which is loaded only at need.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "openjdk-17-jre-headless, libcapstone4")
else()
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "openjdk-17-jre-headless, libzydis4.0")
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", libipsec-mb1")
endif()

include(CPack)
