target_sources(ombro_sim PRIVATE collisions.c)
