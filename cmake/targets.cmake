# The settings that all targets share.
include(CheckPIESupported)
check_pie_supported()

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
  -fstack-protector-strong -ffunction-sections -fdata-sections
  "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=")
# GCC otherwise spends a seventh of its time collecting its own garbage.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1048576>)
set(CMAKE_UNITY_BUILD ON)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(LINKER:--as-needed LINKER:--gc-sections LINKER:-z,relro,-z,now)
link_libraries(fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)

# A target that exists only to precompile headers for others, which halves a cold build.
function(clustermark_headers name)
  file(CONFIGURE OUTPUT "${name}.cc" CONTENT "")
  add_library(${name} OBJECT "${CMAKE_CURRENT_BINARY_DIR}/${name}.cc")
  target_precompile_headers(${name} PRIVATE
    <algorithm> <chrono> <condition_variable> <expected> <filesystem> <functional> <map> <memory>
    <mutex> <optional> <ranges> <set> <span> <string> <thread> <unordered_map> <variant> <vector>
    <fmt/format.h> <fmt/ranges.h> <nlohmann/json.hpp> ${ARGN})
endfunction()
clustermark_headers(standard_headers)

# Links a target to packages, and to folders by their names. The tiers are declared from the bottom
# up, so nothing can use what lies above it.
function(clustermark_uses target visibility)
  foreach(name ${ARGN})
    if(NOT name MATCHES "::")
      if(NOT TARGET clustermark_${name})
        message(FATAL_ERROR "${target} may use only the folders declared before it, not ${name}")
      endif()
      set(name clustermark_${name})
    endif()
    target_link_libraries(${target} ${visibility} ${name})
  endforeach()
endfunction()

# Compiles the sources of each folder as one file, so that the templates which they share are
# instantiated once. That halves a cold build; a folder's file-local names must then differ.
function(clustermark_batch target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source ${ARGN})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder)
    string(MAKE_C_IDENTIFIER "${folder}" group)
    # Clang's analyzer follows the includes only of a file that has this word in its name.
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "UnifiedSource_${group}")
  endforeach()
endfunction()

# One static library for a folder. Its include path holds only links to itself and to the folders
# that it uses, so any other include fails to compile.
function(clustermark_library name)
  cmake_parse_arguments(arg "" "" "USES;PRIVATE" ${ARGN})
  set(folder "${CMAKE_CURRENT_SOURCE_DIR}/${name}")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cc")
  list(FILTER sources EXCLUDE REGEX "/main.cc$")
  add_library(clustermark_${name} STATIC ${sources})
  clustermark_batch(clustermark_${name} ${sources})
  set(view "${PROJECT_BINARY_DIR}/views/${name}")
  file(MAKE_DIRECTORY "${view}")
  file(CREATE_LINK "${folder}" "${view}/${name}" SYMBOLIC)
  target_include_directories(clustermark_${name} PUBLIC "${view}")
  clustermark_uses(clustermark_${name} PUBLIC ${arg_USES})
  clustermark_uses(clustermark_${name} PRIVATE ${arg_PRIVATE})
  target_precompile_headers(clustermark_${name} REUSE_FROM standard_headers)
endfunction()
