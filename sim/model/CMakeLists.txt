add_library(ombro_model STATIC model.c)
target_link_libraries(ombro_model PUBLIC ombro_base)
