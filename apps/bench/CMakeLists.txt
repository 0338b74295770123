target_sources(
  ombro_cli
  PRIVATE ../cli/bench.c ../../benchmarks/cases.c
          catching.c checks.c compare.c cube_flow.c figures.c glass.c plots.c records.c resolved.c run.c
          scenes.c scratch.c storm.c table.c timing.c torch.c tracing.c)
target_link_libraries(ombro_cli PRIVATE ombro_baselines)

add_library(ombro_baselines STATIC)
ombro_embed(ombro_baselines baseline_scripts ../../benchmarks/baselines/torch_step.py)
