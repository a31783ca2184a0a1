# What `cmake --install` puts in place, and the packages that `cpack` makes of the component Program.
if(NOT TARGET lostrow)
  return()
endif()
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS lostrow COMPONENT Program)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs COMPONENT Program)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT Program OPTIONAL)

# The program writes its own man page and completions. That happens at install time, so that building it is enough.
function(lostrow_install_generated what name destination)
  set(file ${PROJECT_BINARY_DIR}/generated/${name})
  install(CODE "
    execute_process(COMMAND \"$<TARGET_FILE:lostrow>\" generate ${what} OUTPUT_FILE \"${file}\" COMMAND_ERROR_IS_FATAL ANY)
    set(folder \"${destination}\")
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}/\" NORMALIZE)
    if(folder STREQUAL \"/usr/share/zsh/site-functions\" AND EXISTS /etc/debian_version)
      set(folder /usr/share/zsh/vendor-completions) # Debian's zsh looks nowhere else under /usr/share.
    endif()
    file(INSTALL \"${file}\" DESTINATION \"\${folder}\" FILE_PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
    file(REMOVE \"${file}\")"
          COMPONENT Program)
endfunction()
lostrow_install_generated(man lostrow.1 ${CMAKE_INSTALL_MANDIR}/man1)
lostrow_install_generated(bash lostrow ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
lostrow_install_generated(zsh _lostrow ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
lostrow_install_generated(fish lostrow.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lostrow)
install(TARGETS lostrow_library EXPORT lostrow-targets COMPONENT Library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/lostrow TYPE INCLUDE COMPONENT Library)
install(EXPORT lostrow-targets NAMESPACE lostrow:: DESTINATION ${config_folder} COMPONENT Library)
write_basic_package_version_file(generated/lostrow-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES scripts/cmake/lostrow-config.cmake scripts/cmake/dependencies.cmake
              ${PROJECT_BINARY_DIR}/generated/lostrow-config-version.cmake
        DESTINATION ${config_folder} COMPONENT Library)

set(CPACK_GENERATOR TGZ)
if(EXISTS /etc/debian_version)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};lostrow;Program;/")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME lostrow-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The lostrow project" CACHE STRING "The Maintainer field of the .deb")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS tzdata) # Kept up to date, unlike the built-in zones. No linker knows of it.
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Reads Qlik Replicate, AWS DMS, GoldenGate, Dbvisit and OpenEdge CDC logs
into one timeline, and says what happened around a missing row.")
include(CPack)
