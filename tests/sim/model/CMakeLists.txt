ombro_test(model_manifest SOURCES test_manifest.c LIBRARIES ombro_model)
