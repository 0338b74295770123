target_sources(ombro_sim PRIVATE calibration.c entries.c motion.c path_file.c resolve.c)
