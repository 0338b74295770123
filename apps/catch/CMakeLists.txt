pkg_check_modules(OMBRO_STB REQUIRED IMPORTED_TARGET stb)

target_sources(ombro_cli PRIVATE ../cli/catch.c canvas.c lettering.c picture.c view.c)
target_link_libraries(ombro_cli PRIVATE PkgConfig::OMBRO_STB)
