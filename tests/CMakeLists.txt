add_subdirectory(fuzz)

# Optimising the tests would double a cold build. One setting lets them share precompiled headers.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
add_compile_definitions(
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" CLUSTERMARK_BINARY="$<TARGET_FILE:clustermark>")
add_compile_options(-O0)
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
clustermark_uses(tests PRIVATE check explain survey teardown)
foreach(target test_support tests)
  target_precompile_headers(${target} REUSE_FROM test_headers)
endforeach()
add_subdirectory(bench)

# One process for each group, so that CTest can run them side by side.
set(server_suites ServerApiFaults ServerDrain ServerMemory ServerReload ServerRequests ServerStalls ServerStart
  ServerTls)
set(cluster_suites Admission Audit Controllers Explain Writes Install Kubeconfigs Outage Teardown)
set(others "")
foreach(suite ${server_suites} ${cluster_suites})
  add_test(NAME ${suite} COMMAND tests --gtest_brief --gtest_filter=${suite}.*)
  string(APPEND others "${suite}.*:")
endforeach()
add_test(NAME Unit COMMAND tests --gtest_brief --gtest_filter=-${others})
set_tests_properties(Unit PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=1000")
set_tests_properties(${server_suites} Outage Teardown PROPERTIES LABELS threads)
