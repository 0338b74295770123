# The C tests read their worlds through the probes too, and plots know nothing of Ombro.
add_library(ombro_probes STATIC probes/glass.c probes/ground.c probes/resolved.c
                                probes/ripples.c probes/world.c)
target_link_libraries(ombro_probes PUBLIC m)
add_library(ombro_plot STATIC plot/plot.c plot/scale.c)
target_link_libraries(ombro_plot PUBLIC m)

target_sources(
  ombro_cli
  PRIVATE ../cli/validate.c
          fields.c figure.c folder.c json.c result.c settings.c tables.c trial.c
          checks/collisions.c checks/engine.c checks/fall.c checks/flow.c checks/gauges.c
          checks/glass.c checks/resolved.c checks/ripples.c checks/showers.c checks/sizes.c
          checks/splash.c checks/wetting.c)
target_link_libraries(ombro_cli PRIVATE ombro_probes ombro_plot PkgConfig::OMBRO_YAML)
