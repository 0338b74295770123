target_sources(ombro_sim PRIVATE ripples.c)
