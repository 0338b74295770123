set(OpenGL_GL_PREFERENCE GLVND)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
find_package(GLEW REQUIRED)
find_package(PNG REQUIRED)
find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)
pkg_check_modules(OMBRO_EXR REQUIRED IMPORTED_TARGET OpenEXR)
pkg_check_modules(OMBRO_STB REQUIRED IMPORTED_TARGET stb)

# Only cglm's inline functions are used, so its library is not linked.
find_path(CGLM_INCLUDE_DIR cglm/cglm.h REQUIRED)
find_path(STB_FONT_INCLUDE_DIR stb_easy_font.h PATH_SUFFIXES stb REQUIRED)

file(GLOB shaders CONFIGURE_DEPENDS shaders/*)

add_library(ombro_shaders STATIC shader_source.c)
ombro_embed(ombro_shaders shader_files ${shaders} ${PROJECT_SOURCE_DIR}/kernels/glass_layout.h
            ${PROJECT_SOURCE_DIR}/kernels/ground_layout.h ${PROJECT_SOURCE_DIR}/kernels/streak_layout.h
            ${PROJECT_SOURCE_DIR}/kernels/ripple_layout.h ${PROJECT_SOURCE_DIR}/kernels/resolved_layout.h)

add_library(ombro_images STATIC images/exr.cpp images/jpeg.c images/png.c images/bitmap.c)
target_link_libraries(ombro_images PUBLIC ombro_base PRIVATE PNG::PNG PkgConfig::OMBRO_STB PkgConfig::OMBRO_EXR)

file(GLOB sources CONFIGURE_DEPENDS *.c passes/*.c)
list(FILTER sources EXCLUDE REGEX "/shader_source\\.c$")
add_library(ombro_render SHARED ${sources})
set_target_properties(ombro_render PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_include_directories(ombro_render PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_include_directories(ombro_render SYSTEM PRIVATE ${CGLM_INCLUDE_DIR} ${STB_FONT_INCLUDE_DIR})
target_compile_definitions(ombro_render PRIVATE GLEW_NO_GLU OMBRO_VERSION="${PROJECT_VERSION}")
target_link_libraries(ombro_render
  PUBLIC ombro
  PRIVATE ombro_shaders ombro_images ombro_model ombro_base GLEW::GLEW OpenGL::OpenGL OpenGL::EGL
          PkgConfig::OMBRO_JSON PkgConfig::OMBRO_STB ${MESHOPTIMIZER_LIBRARY})
target_link_options(ombro_render PRIVATE LINKER:--version-script,${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
if(OMBRO_HAS_CUDA)
  target_link_libraries(ombro_render PRIVATE CUDA::cudart_static)
  target_link_options(ombro_render PRIVATE LINKER:--exclude-libs,ALL)
endif()
