add_library(
  ombro_panes STATIC
  backs.c cut.c flatten.c found.c joints.c lattice.c outline.c panes.c piece.c regions.c sheet.c
  surface.c weld.c)
target_link_libraries(ombro_panes PUBLIC ombro_shapes)
