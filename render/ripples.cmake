target_sources(ombro_render PRIVATE ripples.c passes/crowns.c passes/ripples.c)
