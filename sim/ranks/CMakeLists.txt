target_sources(ombro_sim PRIVATE group.c mail.c)
