cmake_minimum_required(VERSION 3.21)
project(ilk VERSION 0.2.0 LANGUAGES C DESCRIPTION "Toolkit and runtime for .NET's intermediate language")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
option(ILK_CHECKED "Keep assertions, and check the JIT's IR after each pass" OFF)
option(ILK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(ILK_IA32 "Build ilk32 too, if there is a 32-bit toolchain" ON)
option(ILK_COVERAGE "Count the lines that run, for gcov" OFF)
option(ILK_TESTS "Build the tests, which need cmocka, Zydis and mcs" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")
add_compile_definitions(_GNU_SOURCE ILK_CHECKED=$<BOOL:${ILK_CHECKED}> $<$<NOT:$<BOOL:${ILK_CHECKED}>>:NDEBUG>)
# The unwinder follows frame pointers through the runtime's C frames, and managed memory is read under many types.
add_compile_options(-fno-omit-frame-pointer -fno-strict-aliasing
  -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wformat=2 -Wundef -Wvla -Werror)
# Tuned for no processor in particular, gcc clears small structs with `rep`, which is slower to start than the work.
add_compile_options(-mtune=icelake-server)
# The build id tells the cache which entries are this build's.
add_link_options(-Wl,--as-needed,--build-id)
include_directories(src include)

if(ILK_SANITIZE)
  # Locals must stay on the real stack, where the collector looks for references.
  add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all --param=asan-use-after-return=0)
  add_link_options(-fsanitize=address,undefined)
endif()

if(ILK_COVERAGE)
  add_compile_options(-O1 --coverage)
  add_link_options(--coverage)
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/")
include(cmake/generated.cmake)
list(APPEND library_sources ${generated_sources})
file(GLOB page_files src/explain/page/*)
set_source_files_properties(src/explain/page.c PROPERTIES OBJECT_DEPENDS "${page_files}")
add_library(ilk_objects OBJECT ${library_sources})
target_link_libraries(ilk_objects PUBLIC m)
add_dependencies(ilk_objects generated)

add_library(ilk_static STATIC)
add_library(ilk_shared SHARED)
# Linked statically into programs, so that starting one loads neither.
target_link_libraries(ilk_static PUBLIC ilk_objects libmd.a libz.a)
target_link_libraries(ilk_shared PRIVATE ilk_objects md z)
set_target_properties(ilk_static ilk_shared PROPERTIES OUTPUT_NAME ilk)
set_target_properties(ilk_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} EXPORT_NAME ilk)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(ilk ${cli_sources})
# Plug-ins call the whole public interface, not only what the commands use.
target_link_libraries(ilk PRIVATE ilk_objects ilk_static)
set_target_properties(ilk PROPERTIES ENABLE_EXPORTS ON)
target_compile_definitions(ilk PRIVATE ILK_VERSION="${PROJECT_VERSION}")
# Under the library's name, the program also serves a plug-in that was linked with -lilk.
target_link_options(ilk PRIVATE -Wl,-soname,libilk.so.${PROJECT_VERSION_MAJOR})
# At a fixed address, the program's tables need no relocating when it starts.
target_link_options(ilk PRIVATE -no-pie)
add_custom_command(TARGET ilk POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink ilk ilasm
  COMMAND ${CMAKE_COMMAND} -E create_symlink ilk ildasm)

# ilk32 is the same source again. It is left out where there is no 32-bit toolchain, and under the sanitizers.
if(ILK_IA32 AND NOT ILK_SANITIZE)
  include(CheckCSourceCompiles)
  set(CMAKE_REQUIRED_FLAGS -m32)
  set(CMAKE_REQUIRED_LIBRARIES libz.a)
  set(CMAKE_REQUIRED_QUIET ON)
  if(NOT has_32_bit_toolchain)
    unset(has_32_bit_toolchain CACHE)
  endif()
  check_c_source_compiles("#include <errno.h>\n#include <zlib.h>\nint main(void) { return !zlibVersion(); }" has_32_bit_toolchain)
  if(has_32_bit_toolchain)
    add_executable(ilk32 ${library_sources} ${cli_sources})
    target_compile_options(ilk32 PRIVATE -m32 -msse2 -mfpmath=sse -fno-pie)
    target_compile_definitions(ilk32 PRIVATE ILK_VERSION="${PROJECT_VERSION}" _FILE_OFFSET_BITS=64 _TIME_BITS=64)
    target_link_options(ilk32 PRIVATE -m32 -no-pie)
    target_link_libraries(ilk32 PRIVATE m libz.a)
    add_dependencies(ilk32 generated)
    set_target_properties(ilk32 PROPERTIES ENABLE_EXPORTS ON)
    set_target_properties(ilk32 PROPERTIES POSITION_INDEPENDENT_CODE OFF EXPORT_COMPILE_COMMANDS OFF)
  endif()
endif()

if(NOT ILK_SANITIZE)
  add_subdirectory(packaging)
endif()

if(ILK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
