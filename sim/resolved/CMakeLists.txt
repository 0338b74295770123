target_sources(ombro_sim PRIVATE flow.c picture.c plan.c report.c seeding.c)
