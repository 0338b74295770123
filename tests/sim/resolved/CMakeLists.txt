ombro_world_test(resolved test_resolved.c)
set_tests_properties(resolved PROPERTIES LABELS long)
