# Compilers, their flags, and where build products go.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
else()
  # The build type and the flags are the parent's. It may have named no type, or fast maths.
  add_compile_options("$<$<CONFIG:>:-O2>" "$<$<COMPILE_LANGUAGE:C>:-fno-fast-math>")
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

set(OMBRO_HAS_CUDA OFF)
if(OMBRO_CUDA)
  if(NOT CMAKE_CUDA_COMPILER)
    unset(CMAKE_CUDA_COMPILER CACHE) # so that a toolkit installed since the last run is found
  endif()
  if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    find_program(OMBRO_NVCC nvcc PATHS /usr/local/cuda/bin)
    if(OMBRO_NVCC)
      set(ENV{CUDACXX} ${OMBRO_NVCC})
    endif()
  endif()
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      set(OMBRO_OWN_ARCHITECTURES ON CACHE INTERNAL "")
    endif()
    enable_language(CUDA)
    # sm_80 code also runs on sm_86 to sm_89; the driver compiles the PTX for later cards.
    set(ombro_architectures "75-real;80-real;90")
    if(OMBRO_OWN_ARCHITECTURES AND PROJECT_IS_TOP_LEVEL)
      set(CMAKE_CUDA_ARCHITECTURES "${ombro_architectures}" CACHE STRING "CUDA architectures" FORCE)
      unset(OMBRO_OWN_ARCHITECTURES CACHE)
    elseif(OMBRO_OWN_ARCHITECTURES)
      set(CMAKE_CUDA_ARCHITECTURES "${ombro_architectures}")
    endif()
    if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
      set(OMBRO_HAS_CUDA ON)
    endif()
  endif()
endif()
if(OMBRO_HAS_CUDA)
  find_package(CUDAToolkit REQUIRED)
  set(CMAKE_CUDA_STANDARD 17)
  set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
  message(STATUS "Ombro: CUDA ${CMAKE_CUDA_COMPILER_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")
elseif(OMBRO_CUDA)
  message(NOTICE "Ombro: no nvcc 12 or later was found, so this build is CPU-only.")
else()
  message(NOTICE "Ombro: OMBRO_CUDA is off, so this build is CPU-only.")
endif()

# Fused multiply-adds round differently, so they are off wherever the same bits are promised.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math>"
  "$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wshadow;-Wstrict-prototypes;-Wmissing-prototypes;-Wvla>"
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-fmad=false;-Xcompiler=-Wall,-ffp-contract=off>")
# With line information, the ptxas of CUDA 12.0 crashes on our kernels for sm_90.
if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.1)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>")
endif()
add_compile_definitions(_GNU_SOURCE OMBRO_HAS_CUDA=$<BOOL:${OMBRO_HAS_CUDA}>
                        OMBRO_HAS_GRAPHICS=$<BOOL:${OMBRO_GRAPHICS}>)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/sim/include)

if(OMBRO_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Werror>"
                      "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
endif()
if(OMBRO_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${sanitizers};-fno-omit-frame-pointer;-g1>")
  add_link_options(${sanitizers})
endif()
