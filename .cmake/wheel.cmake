# What scikit-build-core puts into the Python package: bin/ombro, lib/, and licences if it bundles.

option(OMBRO_BUNDLE "Put the libraries that Ombro links into the wheel, as into the tarball" OFF)

# A wheel holds no links, so each library goes in once, under the name that it is loaded by.
set_property(TARGET ${ombro_libraries} PROPERTY VERSION)
ombro_search_path($ORIGIN ${ombro_libraries} ombro_dlpack)
ombro_search_path($ORIGIN/../lib ombro_cli)
install(TARGETS ombro_cli DESTINATION bin)
install(TARGETS ombro_dlpack DESTINATION lib)
install(TARGETS ${ombro_libraries} LIBRARY DESTINATION lib NAMELINK_SKIP)
if(TARGET ombro_mpi)
  install(TARGETS ombro_mpi DESTINATION lib)
endif()

if(OMBRO_BUNDLE)
  install(CODE "
    set(CPACK_TEMPORARY_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}\")
    set(CPACK_OMBRO_BINDIR bin)
    set(CPACK_OMBRO_LIBDIR lib)
    set(CPACK_OMBRO_DOCDIR .)
    set(CPACK_OMBRO_MULTIARCH ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)")
  install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/bundle.cmake)
endif()
