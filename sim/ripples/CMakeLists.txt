target_sources(ombro_sim PRIVATE disturb.c picture.c ripples.c rows.c)
