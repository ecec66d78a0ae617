ilk_add_unit_test(natives)
ilk_add_unit_test(internal_calls SOURCES ${harness}/reachability.c)
set_tests_properties(mono/internal_calls PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
ilk_add_program_tests(programs)
ilk_add_program_tests(endings MODES default optimised)

set(extra_references -r:System.Net.Http -r:System.IO.Compression)
ilk_add_program_tests(system WITH ${CMAKE_CURRENT_SOURCE_DIR}/system/common/Outcomes.cs MODES default gc-stress)
unset(extra_references)

set(terminal_program ${CMAKE_CURRENT_BINARY_DIR}/terminal.exe)
ilk_compile_csharp(${CMAKE_CURRENT_SOURCE_DIR}/terminal.cs ${terminal_program})
add_custom_target(mono_terminal ALL DEPENDS ${terminal_program})
foreach(runtime IN ITEMS ilk ilk32)
  if(TARGET ${runtime})
    ilk_add_python_test(terminal:${runtime} terminal.py $<TARGET_FILE:${runtime}> run ${terminal_program})
  endif()
endforeach()

ilk_add_program_tests(large MODES default)
ilk_add_script_test(loading)
ilk_add_script_test(versions)

file(GLOB questions fast_paths/*.cs)
set(questions_program ${CMAKE_CURRENT_BINARY_DIR}/fast_paths.exe)
set(extra_references -langversion:latest)
ilk_compile_csharp("${questions}" ${questions_program})
unset(extra_references)
add_custom_target(mono_fast_paths ALL DEPENDS ${questions_program})
foreach(row IN ITEMS
    "Strings 600 tr-TR subclass" "Collation 1500 de-DE cs-CZ subclass" "Encodings 500" "Patterns 600 tr-TR subclass"
    "Numbers 2000 de-DE odd-signs" "Decimals 5000" "BigIntegers 300 odd-signs" "Vectors 200" "Sequences 800"
    "Tables 150" "Reflection 1500" "Enums 1500 odd-signs")
  separate_arguments(row)
  list(GET row 0 family)
  string(TOLOWER ${family} name)
  foreach(runtime IN ITEMS ilk ilk32)
    if(TARGET ${runtime})
      add_test(NAME mono/fast_paths/${name}:${runtime}
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fast_paths.sh $<TARGET_FILE:${runtime}> ${questions_program} ${row})
      set_tests_properties(mono/fast_paths/${name}:${runtime} PROPERTIES
        TIMEOUT ${test_timeout_seconds} ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
    endif()
  endforeach()
endforeach()
