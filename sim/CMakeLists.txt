# Each part is a static library, so that tests can reach what libombro hides.
add_library(ombro_base STATIC base/error.c base/file.c base/text.c)
target_link_libraries(ombro_base PUBLIC m)

add_subdirectory(model)
add_subdirectory(shapes)
