ombro_world_test(reader test_reader.c porch.c)
ombro_world_test(replay test_replay.c porch.c)
ombro_test(decimal SOURCES test_decimal.c LIBRARIES ombro_sim)
