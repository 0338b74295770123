ombro_world_test(collision_search test_search.c clouds.c)
ombro_world_test(collisions test_collisions.c clouds.c)
