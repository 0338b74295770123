ombro_world_test(open_rain test_open_rain.c)
ombro_test(camera_files SOURCES test_files.c LIBRARIES ombro_sim)
