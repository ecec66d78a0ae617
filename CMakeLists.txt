cmake_minimum_required(VERSION 3.20)
project(ilk VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
option(ILK_CHECKED "Keep assertions, and check the JIT's IR after each pass" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")
add_compile_definitions(_GNU_SOURCE ILK_CHECKED=$<BOOL:${ILK_CHECKED}> $<$<NOT:$<BOOL:${ILK_CHECKED}>>:NDEBUG>)
# The unwinder follows frame pointers through the runtime's C frames, and managed memory is read under many types.
add_compile_options(-fno-omit-frame-pointer -fno-strict-aliasing
  -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wformat=2 -Wundef -Wvla -Werror)
include_directories(src include)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/")
add_library(ilk_static STATIC ${library_sources})
set_target_properties(ilk_static PROPERTIES OUTPUT_NAME ilk)
target_link_libraries(ilk_static PUBLIC m)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
if(cli_sources)
  add_executable(ilk ${cli_sources})
  target_link_libraries(ilk PRIVATE ilk_static)
endif()
