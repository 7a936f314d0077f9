if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 19)
  message(FATAL_ERROR "Breve needs Clang 19 or later: apt-get install clang-19 lld-19")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release or Debug" FORCE)
endif()
option(BREVE_ASSERTIONS "Keep assertions in a release build" OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -gline-tables-only")
if(NOT BREVE_ASSERTIONS)
  string(APPEND CMAKE_CXX_FLAGS_RELEASE " -DNDEBUG")
endif()
set(CMAKE_CXX_FLAGS_DEBUG "-O1 -g")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(
  -Wall -Wextra -Werror -Wno-missing-designated-field-initializers -Wno-invalid-offsetof
  -fno-strict-aliasing      # the heap and frames are untyped memory
  -ffp-contract=off         # Java rounds after every operation
  -fno-math-errno
  -fno-omit-frame-pointer   # profilers unwind through C++ and compiled code alike
  -fno-c++-static-destructors  # daemon threads run on while the process exits
  -ffunction-sections -fdata-sections)
add_link_options(-fuse-ld=lld -Wl,--gc-sections)
include_directories(${PROJECT_SOURCE_DIR})

# Reading headers is most of a file's compilation. The arguments are the project's headers that
# about half of the target's files include. The lint, which precompiles nothing, finds a missing one.
function(breve_precompile target)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE own)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <array> <atomic> <chrono> <condition_variable> <deque> <filesystem> <functional> <map>
    <memory> <mutex> <optional> <ranges> <set> <span> <string> <thread> <unordered_map>
    <unordered_set> <variant> <vector> <fmt/core.h> ${own})
  # CMake backdates the file that lists them, so Ninja would not notice a change of the list.
  get_target_property(headers ${target} PRECOMPILE_HEADERS)
  string(MD5 digest "${headers}")
  target_compile_definitions(${target} PRIVATE BREVE_PRECOMPILED_${digest})
endfunction()

# A library of every source file below the current folder, less those that match EXCLUDE.
function(breve_layer name)
  cmake_parse_arguments(LAYER "" "EXCLUDE" "PRECOMPILE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  if(LAYER_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${LAYER_EXCLUDE})
  endif()
  add_library(${name} STATIC ${sources})
  breve_precompile(${name} ${LAYER_PRECOMPILE})
endfunction()
