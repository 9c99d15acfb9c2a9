# What the build and the demo need. `./dev` creates it in `.toolchain/`, and the environments in
# tests/environments/ only for the commands that use them.
name: clustermark
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build
  - gxx >=15,<16
  # The oldest C library that the program runs with, as in RHEL 8
  - sysroot_linux-64 2.28
  - cmake >=3.28,<5
  - ninja >=1.11,<2
  # Libraries
  - cli11 >=2.5,<3
  - cpp-httplib >=0.43.2,<0.44
  - fmt >=11,<13
  - nlohmann_json >=3.12,<4
  - openssl >=3.2,<4
  - prometheus-cpp >=1.3,<2
  - simdjson >=4,<5
  - spdlog >=1.15,<2
  - yaml >=0.2.5,<0.3
  # The tests' libraries, which CMake looks for
  - gtest >=1.17,<2
  - gmock >=1.17,<2
  - rapidcheck >=2023.4
  # The demo's control plane. `./dev` adds kubernetes-server.
  - etcd >=3.4.16,<4
  - jq >=1.7,<2
  - kubernetes-client >=1.34,<1.35
