# They link only under the address preset, which has libFuzzer.
foreach(name manifest review)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cc)
  clustermark_uses(fuzz_${name} PRIVATE admission fix report)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
