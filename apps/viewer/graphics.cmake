# Adds `render`, `augment`, `view` and the graphics of `doctor` and `bench` to the program.
set(OpenGL_GL_PREFERENCE GLVND)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)
find_package(GLEW REQUIRED)
find_package(glfw3 3.3 REQUIRED)
pkg_check_modules(OMBRO_PANEL REQUIRED IMPORTED_TARGET imgui>=1.86 stb fontconfig)
pkg_check_modules(OMBRO_OPENAL REQUIRED openal)

target_sources(ombro_cli PRIVATE
  bench/photos.c
  cli/augment.c cli/film.c cli/graphics.c cli/picture_paths.c cli/render.c cli/timing.c cli/video.c
  cli/view.c
  vision/drop_table.c vision/dry_world.c vision/labels.c vision/photo_list.c vision/photo_names.c
  vision/photos.c vision/set.c vision/set_files.c vision/set_recipe.c vision/set_shoot.c vision/workers.c
  viewer/clock.c viewer/controls.c viewer/describe.c viewer/follow.c viewer/input.c
  viewer/listening.c viewer/measures.c viewer/messages.c viewer/opening.c viewer/outputs.c
  viewer/pace.c viewer/speaker.c
  viewer/picture.c viewer/rig.c viewer/session.c viewer/settings.c viewer/viewer.c viewer/window.c
  viewer/panel/drop.c viewer/panel/files.c viewer/panel/help.c viewer/panel/marker.c
  viewer/panel/panel.c viewer/panel/transport.c
  viewer/panel/parameter_row.c viewer/panel/parameters.c viewer/panel/plots.c
  viewer/ui/chart.c viewer/ui/fonts.c viewer/ui/ui.cpp viewer/ui/value_box.c viewer/ui/widgets.c)
target_include_directories(ombro_cli SYSTEM PRIVATE ${OMBRO_OPENAL_INCLUDE_DIRS})
target_compile_definitions(ombro_cli PRIVATE GLEW_NO_GLU GLFW_INCLUDE_NONE)
target_link_libraries(ombro_cli PRIVATE ombro_render ombro_images PkgConfig::OMBRO_PANEL glfw GLEW::GLEW OpenGL::OpenGL m)
