target_sources(ombro_sim PRIVATE flow.c impacts.c picture.c plan.c report.c rows.c seeding.c start.c surface.c way.c)
