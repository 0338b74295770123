foreach(name awkward budget roofs shallow_water spin_up wetting)
  ombro_world_test(${name} test_${name}.c cells.c)
endforeach()
