ombro_world_test(resolved test_resolved.c)
