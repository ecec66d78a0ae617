# What `make install` and `make deb` deliver. No installed file names the prefix, so the tree may be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS ilk)
if(TARGET ilk32)
  install(TARGETS ilk32)
endif()

# Mono has /usr/bin/ilasm, so these two stay off the PATH.
set(tools_folder ${CMAKE_INSTALL_LIBEXECDIR}/ilk)
file(RELATIVE_PATH ilk_from_tools_folder ${CMAKE_INSTALL_FULL_LIBEXECDIR}/ilk ${CMAKE_INSTALL_FULL_BINDIR}/ilk)
foreach(name ilasm ildasm)
  file(CREATE_LINK ${ilk_from_tools_folder} ${CMAKE_CURRENT_BINARY_DIR}/${name} SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${tools_folder})
endforeach()

install(TARGETS ilk_shared EXPORT ilk INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ../include/ilk TYPE INCLUDE)

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ilk)
install(EXPORT ilk FILE ilk-config.cmake NAMESPACE ilk:: DESTINATION ${cmake_folder})
write_basic_package_version_file(ilk-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ilk-config-version.cmake DESTINATION ${cmake_folder})

file(RELATIVE_PATH prefix_from_pc_folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" prefix_from_pc_folder ${prefix_from_pc_folder})
configure_file(ilk.pc.in ilk.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ilk.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

add_custom_command(OUTPUT man1/ilk.1.gz DEPENDS ilk write-manual VERBATIM
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/write-manual $<TARGET_FILE:ilk> man1)
add_custom_target(manual ALL DEPENDS man1/ilk.1.gz)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/man1 TYPE MAN)

install(FILES ilk.targets DESTINATION ${CMAKE_INSTALL_DATADIR}/ilk)

install(FILES completion/ilk.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME ilk)
install(FILES completion/ilk.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
install(FILES completion/ilk.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _ilk)

install(FILES ../README.md ../CHANGELOG.md ../CONTRIBUTING.md ../LICENSE TYPE DOC)
# The tables of cultures and of normalization are ICU's data, whose notice goes with them.
find_file(ICU_LICENCE share/icu/${ICU_VERSION}/LICENSE)
if(ICU_LICENCE)
  install(FILES ${ICU_LICENCE} TYPE DOC RENAME LICENSE.ICU)
endif()
install(DIRECTORY ../docs ../examples TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
# With its component named, CPack leaves alone the install_manifest.txt of `make install`.
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ilk Unspecified /)
set(CPACK_PACKAGE_CONTACT "The ilk authors")
set(CPACK_PACKAGE_DESCRIPTION
  "ilk assembles, verifies, explains, rewrites and runs ECMA-335 CIL, with an
optimising JIT for x86-64 and IA-32. Programs run on the class library of
.NET 10 or of Mono. The package has the commands, and the C library with its
headers.")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian-layout.cmake)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# dpkg-shlibdeps sees neither the class library nor what is loaded on demand. Zydis's package is named for its soname.
find_library(ZYDIS_LIBRARY Zydis REQUIRED)
file(REAL_PATH ${ZYDIS_LIBRARY} zydis_file)
string(REGEX REPLACE ".*\\.so\\.([0-9]+\\.[0-9]+).*" "libzydis\\1" zydis_package ${zydis_file})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libmono-corlib4.5-dll, libmono-system-core4.0-cil, libexpat1, libnettle8, ${zydis_package}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mono-mcs, libmono-system-numerics4.0-cil, libedit2, libssl3, libjson-c5")
include(CPack)
