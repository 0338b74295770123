pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
target_sources(ombro_render PRIVATE ripple_table.c ripple_wind.c ripples.c passes/crowns.c
                                    passes/ripples.c)
target_link_libraries(ombro_render PRIVATE PkgConfig::STB)
