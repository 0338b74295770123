# `cmake --install` and CPack.

include(CMakePackageConfigHelpers)

set(ombro_header_folders sim/include/)
if(OMBRO_GRAPHICS)
  list(APPEND ombro_header_folders render/include/)
  set_target_properties(ombro_render PROPERTIES EXPORT_NAME render)
endif()

# Every path within the installed tree is relative, so that the tree can be moved.
file(RELATIVE_PATH lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
ombro_search_path($ORIGIN ${ombro_libraries})

install(TARGETS ${ombro_libraries} EXPORT ombro-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${ombro_header_folders} TYPE INCLUDE)
if(OMBRO_APPS)
  ombro_search_path("$ORIGIN/${lib_from_bin};$ORIGIN/../lib" ombro_cli)
  install(TARGETS ombro_cli)
endif()
if(TARGET ombro_mpi)
  install(TARGETS ombro_mpi DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
if(PROJECT_IS_TOP_LEVEL)
  install(FILES README.md TYPE DOC)
  install(DIRECTORY docs TYPE DOC)
  install(DIRECTORY apps/examples TYPE DOC FILES_MATCHING PATTERN *.c)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ombro)
install(EXPORT ombro-targets NAMESPACE ombro:: DESTINATION ${package_folder})
configure_package_config_file(.cmake/ombro-config.cmake.in ombro-config.cmake
                              INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(ombro-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/ombro-config.cmake
              ${PROJECT_BINARY_DIR}/ombro-config-version.cmake DESTINATION ${package_folder})

function(ombro_pkg_config library description requires)
  configure_file(.cmake/ombro.pc.in ${library}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${library}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

ombro_pkg_config(ombro "${PROJECT_DESCRIPTION}" "")
if(OMBRO_GRAPHICS)
  ombro_pkg_config(ombro_render "The renderer of Ombro" "ombro = ${PROJECT_VERSION}")
endif()

if(PROJECT_IS_TOP_LEVEL AND OMBRO_APPS)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR "")
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_PACKAGE_FILE_NAME ombro-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/bundle.cmake)
  set(CPACK_OMBRO_BINDIR ${CMAKE_INSTALL_BINDIR})
  set(CPACK_OMBRO_LIBDIR ${CMAKE_INSTALL_LIBDIR})
  set(CPACK_OMBRO_DOCDIR ${CMAKE_INSTALL_DOCDIR})
  set(CPACK_OMBRO_MULTIARCH ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
  include(CPack)
endif()
