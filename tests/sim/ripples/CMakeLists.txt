foreach(suite ripple_births ripple_store)
  ombro_world_test(${suite} test_${suite}.c ripple_rows.c)
endforeach()
