# The Debian package. It holds what `cmake --install` installs, under /usr.
install(DIRECTORY docs/ DESTINATION share/doc/breve)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME breve)
set(CPACK_PACKAGE_CONTACT "The Breve project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Java virtual machine for OpenJDK's class library")
set(CPACK_PACKAGE_DESCRIPTION
  "The breve command takes the place of java, over the class library of an installed JDK.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION java)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "openjdk-17-jdk-headless, libdeflate0")

# dpkg-shlibdeps cannot see the instruction decoder, which is loaded only at need.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "openjdk-17-jre-headless, libcapstone4")
else()
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "openjdk-17-jre-headless, libzydis4.0")
endif()

include(CPack)
