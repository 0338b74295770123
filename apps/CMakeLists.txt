add_executable(
  ombro_cli
  cli/arguments.c cli/console.c cli/doctor.c cli/export.c cli/folder.c cli/inspect.c cli/main.c
  cli/interrupts.c cli/keys.c cli/manifest.c cli/manifest_files.c cli/ranks.c
  cli/params.c cli/run.c cli/run_outputs.c cli/run_report.c cli/setup.c cli/track.c
  cli/wav.c)
# libsndfile and OpenAL are loaded when they are needed, so the build takes only their headers.
pkg_check_modules(OMBRO_SNDFILE REQUIRED sndfile)
target_include_directories(ombro_cli SYSTEM PRIVATE ${OMBRO_SNDFILE_INCLUDE_DIRS})
target_link_libraries(ombro_cli PRIVATE ombro ombro_base PkgConfig::OMBRO_JSON Threads::Threads
                                        ${CMAKE_DL_LIBS} m)
set_target_properties(ombro_cli PROPERTIES OUTPUT_NAME ombro)

if(OMBRO_MPI)
  find_package(MPI 3 QUIET COMPONENTS C)
endif()
if(OMBRO_MPI AND MPI_C_FOUND)
  add_library(ombro_mpi MODULE cli/mpi_module.c)
  target_link_libraries(ombro_mpi PRIVATE MPI::MPI_C)
  ombro_search_path("" ombro_mpi)
  add_dependencies(ombro_cli ombro_mpi)
elseif(OMBRO_MPI)
  message(STATUS "Ombro: no MPI was found, so the program runs as one rank only.")
endif()

add_subdirectory(bench)
add_subdirectory(catch)
add_subdirectory(sweep)
add_subdirectory(validate)
if(OMBRO_GRAPHICS)
  include(viewer/graphics.cmake)
endif()

add_subdirectory(examples)
