add_library(test_ripple_rows STATIC ripple_rows.c)
target_link_libraries(test_ripple_rows PUBLIC PkgConfig::CMOCKA)

foreach(suite ripple_births ripple_store)
  ombro_world_test(${suite} test_${suite}.c)
  target_link_libraries(test_${suite} PRIVATE test_ripple_rows)
endforeach()
