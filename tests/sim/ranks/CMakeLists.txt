ombro_world_test(ranks test_ranks.c)
