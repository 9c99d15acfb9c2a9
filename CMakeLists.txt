cmake_minimum_required(VERSION 3.25)
project(clustermark VERSION 0.2.0 LANGUAGES CXX)

option(BUILD_TESTING "Build the tests and benchmarks" ON)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(lib)
clustermark_library(certs USES tls)
add_subdirectory(webhook)
add_subdirectory(tools)
include(cmake/install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
