find_package(OpenMP REQUIRED COMPONENTS C)

add_library(ombro_kernels STATIC cpu/advance.c cpu/backend.c cpu/loops.c cpu/resolved.c)
target_link_libraries(ombro_kernels PUBLIC OpenMP::OpenMP_C m)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # The bit sets count bits all the time, and every x86-64 since 2008 has the instruction.
  target_compile_options(ombro_kernels PRIVATE "$<$<COMPILE_LANGUAGE:C>:-mpopcnt>")
endif()

if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND NOT OMBRO_SANITIZE)
  # This file has every stage, and so spends GCC's usual allowance for inlining on the first few.
  set_source_files_properties(cpu/loops.c PROPERTIES COMPILE_OPTIONS --param=inline-unit-growth=400)
endif()

if(OMBRO_HAS_CUDA)
  # The static runtime looks for the driver only when called, so the build starts without one.
  target_sources(ombro_kernels PRIVATE cuda/advance.cu cuda/audit.cu cuda/backend.cu cuda/kernels.cu
                                       cuda/pack.cu cuda/resolved.cu cuda/sift.cu cuda/teams.cu)
  target_link_libraries(ombro_kernels PUBLIC CUDA::cudart_static)
  target_compile_options(ombro_kernels PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--threads=0>")
else()
  target_sources(ombro_kernels PRIVATE cuda/absent.c)
endif()

include(extra_laws.cmake)
