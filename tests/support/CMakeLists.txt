add_library(test_worlds STATIC glass.c ranks.c worlds.c)
target_link_libraries(test_worlds PUBLIC ombro_probes PkgConfig::CMOCKA PkgConfig::OMBRO_JSON Threads::Threads)

add_library(write_journal MODULE write_journal.c)

add_library(test_spy OBJECT spy.c)
target_link_options(test_spy INTERFACE LINKER:--wrap=cpu_backend_create,--wrap=cuda_backend_create)
