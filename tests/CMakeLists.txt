add_subdirectory(fuzz)

# Optimising the tests would double a cold build. One setting lets them share precompiled headers.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
add_compile_definitions(
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" CLUSTERMARK_BINARY="$<TARGET_FILE:clustermark>")
add_compile_options(-O0 -iquote "${PROJECT_SOURCE_DIR}")
link_libraries(GTest::gmock)
clustermark_headers(test_headers <gmock/gmock.h>)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cc)
list(FILTER support_sources EXCLUDE REGEX "main.cc$")
add_library(test_support STATIC ${support_sources})
clustermark_uses(test_support PUBLIC admission certs kube settings yaml)
add_dependencies(test_support clustermark)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cc)
add_executable(tests support/main.cc ${test_sources})
target_link_libraries(tests PRIVATE rapidcheck test_support)
clustermark_uses(tests PRIVATE survey teardown)
foreach(target test_support tests)
  target_precompile_headers(${target} REUSE_FROM test_headers)
endforeach()
add_subdirectory(bench)

file(GENERATE OUTPUT suites.cmake CONTENT
  "set(binary \"$<TARGET_FILE:tests>\")\ninclude(\"${PROJECT_SOURCE_DIR}/cmake/suites.cmake\")\n")
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/suites.cmake")
