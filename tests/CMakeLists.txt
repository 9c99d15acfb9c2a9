add_subdirectory(fuzz)

# Optimising the tests would double a cold build. One setting lets them share precompiled headers.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
add_compile_definitions(
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILT_BINARY="$<TARGET_FILE:clustermark>")
add_compile_options(-O0 -iquote "${PROJECT_SOURCE_DIR}")
link_libraries(GTest::gmock)
clustermark_headers(test_headers <gmock/gmock.h>)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cc)
list(FILTER support_sources EXCLUDE REGEX "main.cc$")
add_library(test_support STATIC ${support_sources})
clustermark_batch(test_support ${support_sources})
clustermark_uses(test_support PUBLIC admission certs kube settings yaml)
add_dependencies(test_support clustermark)

# The unit tests link the product's code. The others run its program, so one build of them can also
# run the sanitized programs.
file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*_test.cc)
file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS *_test.cc)
list(REMOVE_ITEM program_sources ${unit_sources})
target_precompile_headers(test_support REUSE_FROM test_headers)
foreach(kind unit program)
  add_executable(${kind}_tests support/main.cc ${${kind}_sources})
  target_link_libraries(${kind}_tests PRIVATE rapidcheck test_support)
  clustermark_uses(${kind}_tests PRIVATE survey teardown)
  target_precompile_headers(${kind}_tests REUSE_FROM test_headers)
  file(GENERATE OUTPUT ${kind}_suites.cmake CONTENT "set(binary \"$<TARGET_FILE:${kind}_tests>\")
set(label ${kind})\ninclude(\"${PROJECT_SOURCE_DIR}/cmake/suites.cmake\")\n")
  set_property(DIRECTORY APPEND
    PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/${kind}_suites.cmake")
endforeach()
clustermark_batch(program_tests ${program_sources})
set_target_properties(unit_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
add_subdirectory(bench)
