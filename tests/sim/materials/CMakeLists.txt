ombro_test(materials SOURCES test_materials.c LIBRARIES model_fixture ombro_sim)
