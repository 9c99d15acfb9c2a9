# They link only under the fuzz preset, which has libFuzzer.
foreach(name manifest review)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cc)
  target_link_libraries(fuzz_${name} PRIVATE admission check nlohmann_json::nlohmann_json)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
