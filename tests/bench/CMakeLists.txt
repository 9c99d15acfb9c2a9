add_executable(bench EXCLUDE_FROM_ALL cluster.cc files.cc main.cc measure.cc reviews.cc server.cc)
target_link_libraries(bench PRIVATE test_support)
target_precompile_headers(bench REUSE_FROM test_headers)

add_executable(floor EXCLUDE_FROM_ALL floor.cc)
clustermark_uses(floor PRIVATE http httplib::httplib)
target_compile_options(floor PRIVATE -O2)
add_dependencies(bench floor)
