pkg_check_modules(OMBRO_YAML REQUIRED IMPORTED_TARGET GLOBAL yaml-0.1)
pkg_check_modules(OMBRO_JSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_search_module(OMBRO_HDF5 REQUIRED IMPORTED_TARGET GLOBAL hdf5-serial hdf5)

# The parts are static or object libraries, so that tests can reach what libombro hides.
add_library(ombro_base STATIC base/csv.c base/error.c base/file.c base/lens.c base/pose.c
                              base/pose_columns.c base/spline.c base/text.c base/text_stream.c)
target_link_libraries(ombro_base PUBLIC m)

add_subdirectory(model)
add_subdirectory(shapes)
add_subdirectory(panes)
add_subdirectory(record)

add_library(
  ombro_sim OBJECT
  inspect.c
  grid/clearance_build.c grid/grid_build.c grid/grid_node.c
  grid/pieces.c grid/triangles.c
  scene/check.c scene/domain.c
  scene/framing.c scene/gauges.c scene/open.c scene/parameters.c scene/resolve.c
  scene/look_materials.c scene/material_facts.c scene/materials.c scene/references.c
  scene/measured_rain.c scene/model_cameras.c scene/winds.c
  scene/pane_finding.c scene/pane_items.c scene/pane_placing.c
  scene/scene.c scene/scenery.c scene/value.c scene/waters.c scene/yaml_reader.c
  scene/yaml_writer.c)
add_subdirectory(collisions)
add_subdirectory(arrays)
add_subdirectory(camera)
add_subdirectory(catch)
add_subdirectory(glass)
add_subdirectory(ground)
add_subdirectory(motion)
add_subdirectory(query)
add_subdirectory(ranks)
add_subdirectory(resolved)
add_subdirectory(ripples)
add_subdirectory(snapshot)
add_subdirectory(sound)
add_subdirectory(trace)
add_subdirectory(wakes)
add_subdirectory(walker)
add_subdirectory(wind)
add_subdirectory(world)
ombro_embed(ombro_sim builtin_scenes
            scene/builtin/drive.yaml scene/builtin/droplet.yaml scene/builtin/walk.yaml
            scene/builtin/gauge.yaml scene/builtin/materials.yaml scene/builtin/park.yaml
            scene/builtin/photo.yaml scene/builtin/pond.yaml
            scene/builtin/shelter.yaml scene/builtin/street.yaml scene/builtin/window.yaml
            scene/builtin/windscreen.yaml)
target_compile_definitions(ombro_sim PRIVATE OMBRO_VERSION="${PROJECT_VERSION}")
target_link_libraries(
  ombro_sim PUBLIC ombro_panes ombro_record ombro_shapes ombro_model ombro_base ombro_kernels
                   PkgConfig::OMBRO_YAML PkgConfig::OMBRO_JSON PkgConfig::OMBRO_HDF5 Threads::Threads)

add_library(ombro SHARED)
target_link_libraries(ombro PRIVATE ombro_sim)
target_link_options(ombro PRIVATE LINKER:--exclude-libs,ALL)
target_include_directories(ombro INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set_target_properties(ombro PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
