add_executable(
  ombro_cli
  cli/arguments.c cli/console.c cli/doctor.c cli/export.c cli/folder.c cli/inspect.c cli/main.c
  cli/keys.c cli/manifest.c
  cli/params.c cli/pending.c cli/run.c cli/run_outputs.c cli/run_report.c cli/setup.c cli/track.c
  cli/wav.c)
# libsndfile and OpenAL are loaded when they are needed, so the build takes only their headers.
pkg_check_modules(OMBRO_SNDFILE REQUIRED sndfile)
target_include_directories(ombro_cli SYSTEM PRIVATE ${OMBRO_SNDFILE_INCLUDE_DIRS})
target_link_libraries(ombro_cli PRIVATE ombro PkgConfig::OMBRO_JSON Threads::Threads ${CMAKE_DL_LIBS} m)
set_target_properties(ombro_cli PROPERTIES OUTPUT_NAME ombro)

add_subdirectory(bench)
add_subdirectory(catch)
add_subdirectory(validate)
if(OMBRO_GRAPHICS)
  include(viewer/graphics.cmake)
endif()

add_subdirectory(examples)
