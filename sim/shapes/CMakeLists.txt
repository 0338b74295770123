add_library(ombro_shapes STATIC builder.c canopies.c finishes.c furniture.c patterns.c shapes.c
                                solids.c)
target_link_libraries(ombro_shapes PUBLIC ombro_model)
