# Each folder here that has a CMakeLists.txt is an area, with tests named AREA/NAME. See docs/internals/testing.md.

find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_program(MCS mcs REQUIRED)
find_program(PYTHON python3 REQUIRED)

set(harness ${CMAKE_CURRENT_SOURCE_DIR}/harness)
set(test_timeout_seconds 120)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${harness}/environment.cmake)

# ilk_add_unit_test(NAME [SOURCES MORE.c...] [LIBRARIES LIB...])
# Builds NAME.c against cmocka and libilk's internals. It runs in its source folder, and its target is AREA_NAME.
function(ilk_add_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME area)
  add_executable(${area}_${name} ${name}.c ${arg_SOURCES})
  target_include_directories(${area}_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${area}_${name} PRIVATE ilk_static ${CMOCKA_LIBRARY} ${arg_LIBRARIES})
  add_test(NAME ${area}/${name} COMMAND ${area}_${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${area}/${name} PROPERTIES TIMEOUT ${test_timeout_seconds})
endfunction()

# Runs NAME.sh, which sources harness/script.sh, with the ilk program as its argument.
function(ilk_add_script_test name)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME area)
  add_test(NAME ${area}/${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh $<TARGET_FILE:ilk>)
  set_tests_properties(${area}/${name} PROPERTIES TIMEOUT ${test_timeout_seconds} SKIP_RETURN_CODE 77)
endfunction()

# ilk_add_python_test(NAME SCRIPT [ARGUMENT...]) runs a script of this folder at the project's root, with ilk in $ILK.
function(ilk_add_python_test name script)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME area)
  add_test(NAME ${area}/${name} COMMAND ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${area}/${name} PROPERTIES
    TIMEOUT ${test_timeout_seconds} ENVIRONMENT "ILK=$<TARGET_FILE:ilk>;ASAN_OPTIONS=detect_leaks=0")
endfunction()

# Stands for tests that cannot run here, so that CTest lists them as skipped.
function(ilk_skip_test name reason)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME area)
  message(WARNING "${area}/${name} is skipped: ${reason}")
  add_test(NAME ${area}/${name} COMMAND sh -c "echo \"skipped: $0\"; exit 77" "${reason}")
  set_tests_properties(${area}/${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# The sanitizers have no ilk32 in any case, and their build runs only after one that has.
if(NOT TARGET ilk32 AND NOT ILK_SANITIZE)
  ilk_skip_test(ia32 "every test of IA-32 needs ilk32, and so ILK_IA32 and a 32-bit toolchain")
endif()

set(csharp_compiler ${MCS} -r:System.Numerics)

# Builds `source` into `program` as part of the build. A folder may set extra_references.
function(ilk_compile_csharp source program)
  add_custom_command(OUTPUT ${program} DEPENDS ${source} VERBATIM
    COMMAND ${csharp_compiler} -optimize+ -unsafe -warn:0 ${extra_references} -out:${program} ${source})
endfunction()

set(mode_options_default "")
set(mode_options_first --tier first)
set(mode_options_optimised --tier optimised)
set(mode_options_gc-stress --gc-stress)
set(mode_options_x86 --arch x86)
set(mode_options_x86-optimised --arch x86 --tier optimised)
set(mode_options_x86-gc-stress --arch x86 --gc-stress)
set(x86_mode_for_default x86)
set(x86_mode_for_optimised x86-optimised)
set(x86_mode_for_gc-stress x86-gc-stress)

# Sets `skipped` and `options` from a program's `// skip-mode:` and `// options:` comments.
function(ilk_read_test_comments source)
  file(STRINGS ${source} skipped REGEX "^ *// skip-mode:")
  string(REGEX REPLACE "\\([^)]*\\)" "" skipped "${skipped}")
  string(REPLACE ";" " " skipped "${skipped}")
  file(STRINGS ${source} options REGEX "^ *// options:")
  string(REGEX MATCHALL "--[^ ]+" options "${options}")
  set(skipped "${skipped}" PARENT_SCOPE)
  set(options "${options}" PARENT_SCOPE)
endfunction()

# ilk_add_program_tests(FOLDER [FROM_SOURCE] [WITH COMMON.cs] [MODES MODE...])
# Runs each .il and .cs file of FOLDER in each mode, and judges it by its own comments (see harness/check-program).
# With FROM_SOURCE, `ilk run` compiles the C# itself. A file leaves modes out with `// skip-mode: MODE... (why)`.
function(ilk_add_program_tests folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg FROM_SOURCE WITH MODES)
  if(NOT arg_MODES)
    set(arg_MODES default first optimised gc-stress)
  endif()
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME area)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.il ${folder}/*.cs)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})

  set(compiled "")
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    set(program ${source})
    if(source MATCHES "\\.cs$" AND NOT arg_FROM_SOURCE)
      set(program ${CMAKE_CURRENT_BINARY_DIR}/${name}.exe)
      ilk_compile_csharp("${source};${arg_WITH}" ${program})
      list(APPEND compiled ${program})
    endif()

    ilk_read_test_comments(${source})
    set(modes ${arg_MODES})
    foreach(mode IN LISTS arg_MODES)
      if(TARGET ilk32 AND NOT "${skipped} " MATCHES " ${mode} ")
        list(APPEND modes ${x86_mode_for_${mode}})
      endif()
    endforeach()
    foreach(mode IN LISTS modes)
      if(NOT "${skipped} " MATCHES " ${mode} ")
        add_test(NAME ${area}/${name}:${mode}
          COMMAND ${harness}/check-program ${source} $<TARGET_FILE:ilk> run ${mode_options_${mode}} ${options} ${program})
        # The runtime lives until the process ends, and keeps its pointers where LeakSanitizer does not look.
        set_tests_properties(${area}/${name}:${mode} PROPERTIES
          TIMEOUT ${test_timeout_seconds} LABELS ${mode} ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
      endif()
    endforeach()
  endforeach()

  string(MD5 folder_id ${folder})
  add_custom_target(${area}_programs_${folder_id} ALL DEPENDS ${compiled})
endfunction()

file(GLOB areas CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(area_file IN LISTS areas)
  cmake_path(GET area_file PARENT_PATH area_folder)
  add_subdirectory(${area_folder})
endforeach()
