target_sources(ombro_cli PRIVATE ../cli/sweep.c child.c claim.c dispatch.c grid.c inputs.c keep.c
                                 machine.c outcome.c places.c plan.c table.c values.c)
