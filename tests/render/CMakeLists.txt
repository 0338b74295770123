set(OpenGL_GL_PREFERENCE GLVND)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)
find_package(GLEW REQUIRED)

ombro_test(shaders SOURCES test_shaders.c LIBRARIES ombro_shaders)

add_library(test_studio STATIC studio.c)
target_link_libraries(test_studio PUBLIC ombro_render PkgConfig::CMOCKA m)

add_library(test_host STATIC gl_state.c host.c)
target_compile_definitions(test_host PUBLIC GLEW_NO_GLU)
target_link_libraries(test_host PUBLIC test_studio GLEW::GLEW OpenGL::OpenGL)

ombro_test(render_streaks SOURCES test_streaks.c LIBRARIES test_studio)
ombro_test(render_surfaces SOURCES test_surfaces.c LIBRARIES test_studio)
ombro_test(render_raster SOURCES test_raster.c LIBRARIES test_studio)
ombro_test(render_motion SOURCES test_motion.c LIBRARIES test_studio)
ombro_test(render_capsules SOURCES test_capsules.c LIBRARIES test_studio)
ombro_test(render_plants SOURCES test_plants.c LIBRARIES test_studio ombro_shapes)
ombro_test(render_panes SOURCES test_panes.c LIBRARIES test_studio)
ombro_test(render_water SOURCES test_water.c LIBRARIES test_studio)
ombro_test(render_wet SOURCES test_wet.c wet_ponds.c wet_surfaces.c wet_views.c
           LIBRARIES test_studio PkgConfig::OMBRO_JSON)
ombro_test(render_resolved SOURCES test_resolved.c LIBRARIES test_studio)
ombro_test(render_lens SOURCES test_lens.c LIBRARIES test_studio)
ombro_test(render_api SOURCES test_renderer.c LIBRARIES test_studio)
ombro_test(render_embedding SOURCES test_embedding.c LIBRARIES test_host)
ombro_test(render_interop SOURCES test_interop.c LIBRARIES test_host LABELS gpu)
ombro_test(render_queue SOURCES test_queue.c LIBRARIES test_studio LABELS gpu)

pkg_check_modules(OMBRO_STB REQUIRED IMPORTED_TARGET stb)

ombro_test(render_lights SOURCES test_lights.c LIBRARIES test_studio)
ombro_test(render_ambient SOURCES test_ambient.c
           LIBRARIES test_studio PkgConfig::OMBRO_STB ombro_images)
ombro_test(render_air SOURCES test_air.c LIBRARIES test_studio)
ombro_test(render_drops SOURCES test_drops.c LIBRARIES test_studio)
ombro_test(render_finish SOURCES test_finish.c LIBRARIES test_studio PkgConfig::OMBRO_JSON)
ombro_test(render_meshes SOURCES test_meshes.c LIBRARIES test_studio PkgConfig::OMBRO_STB)

ombro_test(render_ripples SOURCES test_ripples.c ripple_pool.c ripple_weather.c
           LIBRARIES test_studio PkgConfig::OMBRO_JSON)

set_tests_properties(
  shaders render_air render_ambient render_drops render_embedding render_finish render_lens
  render_lights render_motion render_panes render_plants render_resolved render_ripples render_water render_wet
  PROPERTIES LABELS long)
