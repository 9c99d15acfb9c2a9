# CTest runs this to ask the test binary for its suites. Each gets one process, since the tests of
# an end-to-end suite share an API server.
if(NOT EXISTS "${binary}")
  return()
endif()
execute_process(COMMAND "${binary}" --gtest_list_tests OUTPUT_VARIABLE listing
  COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "\n[A-Za-z][^. \n]*" suites "\n${listing}")
foreach(line ${suites})
  string(STRIP "${line}" suite)
  add_test(${suite} "${binary}" --gtest_brief "--gtest_filter=${suite}.*")
  set_tests_properties(${suite} PROPERTIES LABELS ${label}
    ENVIRONMENT "RC_PARAMS=seed=1 max_success=1000")
endforeach()
