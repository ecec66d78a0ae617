ilk_add_unit_test(mutants)
# The runtime lives until the process ends, and keeps its pointers where LeakSanitizer does not look.
set_tests_properties(verify/mutants PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)

set(options_safe --safe)
set(options_addresses --safe)
set(options_spans --safe)
set(options_cls --cls)
file(GLOB sources CONFIGURE_DEPENDS findings/*.il)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_test(NAME verify/findings:${name}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-findings $<TARGET_FILE:ilk> ${source} ${options_${name}})
endforeach()

ilk_add_program_tests(programs MODES default optimised)
ilk_add_script_test(command_line)
ilk_add_script_test(class_library)
ilk_add_script_test(safe_csharp)
set_tests_properties(verify/safe_csharp PROPERTIES SKIP_RETURN_CODE 77)
