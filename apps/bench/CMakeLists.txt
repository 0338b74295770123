target_sources(
  ombro_cli
  PRIVATE ../cli/bench.c ../../benchmarks/cases.c
          checks.c compare.c figures.c glass.c plots.c run.c scenes.c storm.c table.c timing.c
          torch.c tracing.c)
target_link_libraries(ombro_cli PRIVATE ombro_baselines)

add_library(ombro_baselines STATIC)
ombro_embed(ombro_baselines baseline_scripts ../../benchmarks/baselines/torch_step.py)
