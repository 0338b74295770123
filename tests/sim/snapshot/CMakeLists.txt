ombro_world_test(snapshot test_snapshot.c)
