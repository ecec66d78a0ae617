ilk_add_unit_test(natives)
ilk_add_program_tests(programs)
ilk_add_program_tests(endings MODES default optimised)
ilk_add_program_tests(sources FROM_SOURCE MODES default)

add_test(NAME corlib/command_line COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-command-line $<TARGET_FILE:ilk>)
set_tests_properties(corlib/command_line PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
ilk_add_program_tests(large MODES default)
