pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

# ombro_test(NAME SOURCES file... LIBRARIES target... [LABELS label...]) makes the program
# test_NAME. It runs in the repository's root, where OMBRO_TEST_DATA's default is relative to.
function(ombro_test name)
  cmake_parse_arguments(TEST "" "" "SOURCES;LIBRARIES;LABELS" ${ARGN})
  add_executable(test_${name} ${TEST_SOURCES})
  target_link_libraries(test_${name} PRIVATE ${TEST_LIBRARIES} PkgConfig::CMOCKA m)
  add_test(NAME ${name} COMMAND test_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS "${TEST_LABELS}" TIMEOUT 900)
endfunction()

add_subdirectory(sim/model)
add_subdirectory(sim/shapes)
if(OMBRO_GRAPHICS)
  add_subdirectory(render)
endif()
