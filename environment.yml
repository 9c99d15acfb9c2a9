# The toolchain, libraries and test programs. `./dev` creates this environment in `.toolchain/`.
name: clustermark
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build
  - gxx >=15,<16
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
  - yaml-cpp >=0.8,<0.9
  # Tests and the demo
  - gtest >=1.17,<2
  - gmock >=1.17,<2
  - rapidcheck >=2023.4
  - etcd >=3.4.16,<4
  - jq >=1.7,<2
  - kubernetes-client >=1.34,<1.35
  - kubernetes-server >=1.34,<1.35
  - kubernetes-helm >=3.17,<5
  # Peers in benchmarks
  - opa >=1.0,<2
  # Lint and fuzzing
  - clang-tools >=22,<23
  - clangxx >=22,<23
  - compiler-rt >=22,<23
  - shellcheck >=0.10,<1
