# The settings that all targets share.
include(CheckPIESupported)
check_pie_supported()

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
  -fstack-protector-strong -ffunction-sections -fdata-sections
  "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=")
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(LINKER:--as-needed LINKER:--gc-sections LINKER:-z,relro,-z,now)
include_directories("${PROJECT_SOURCE_DIR}/webhook" "${PROJECT_SOURCE_DIR}")
link_libraries(fmt::fmt Threads::Threads)

# A target that exists only to precompile headers for others, which halves a cold build.
function(clustermark_headers name)
  file(CONFIGURE OUTPUT "${name}.cc" CONTENT "")
  add_library(${name} OBJECT "${CMAKE_CURRENT_BINARY_DIR}/${name}.cc")
  target_precompile_headers(${name} PRIVATE
    <algorithm> <chrono> <condition_variable> <expected> <filesystem> <functional> <map> <memory>
    <mutex> <optional> <ranges> <set> <span> <string> <thread> <unordered_map> <variant> <vector>
    <fmt/format.h> <fmt/ranges.h> ${ARGN})
endfunction()
clustermark_headers(standard_headers)

# One static library for a folder.
function(clustermark_library name)
  cmake_parse_arguments(arg "" "" "SOURCES;USES;PRIVATE" ${ARGN})
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
  target_precompile_headers(${name} REUSE_FROM standard_headers)
endfunction()
