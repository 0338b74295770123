add_library(ombro_panes STATIC panes.c sheet.c)
target_link_libraries(ombro_panes PUBLIC ombro_shapes)
