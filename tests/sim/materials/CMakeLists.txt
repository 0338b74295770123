ombro_test(materials SOURCES test_materials.c LIBRARIES model_fixture ombro_sim)
ombro_world_test(built_in_scenes test_built_in_scenes.c ../ground/cells.c)
