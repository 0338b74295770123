# ombro_search_path(PATH TARGET...) has the targets look for libraries in PATH, and then wherever those
# that they link were found. It holds in the build folder too: a path that CMake changes on
# installing ends in an empty entry there, which the loader takes for the working directory.
function(ombro_search_path path)
  list(REMOVE_DUPLICATES path)
  set_target_properties(${ARGN} PROPERTIES INSTALL_RPATH "${path}" INSTALL_RPATH_USE_LINK_PATH ON
                                           BUILD_WITH_INSTALL_RPATH ON)
endfunction()
