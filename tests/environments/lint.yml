# The linters, and Clang for the address sanitizer and the fuzzers, with the build's own C and C++
# libraries.
name: clustermark-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - actionlint >=1.7,<2
  - clang-tools >=22,<23
  - clangxx >=22,<23
  - compiler-rt >=22,<23
  - gxx >=15,<16
  - shellcheck >=0.10,<1
  - sysroot_linux-64 2.28
