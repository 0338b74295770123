target_sources(ombro_sim PRIVATE flow.c patches.c picture.c plan.c report.c rows.c spin_up.c waters.c)
