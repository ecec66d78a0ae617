ilk_add_unit_test(class_library)
ilk_add_script_test(cache)
ilk_add_program_tests(sources FROM_SOURCE MODES default)

add_test(NAME launch/command_line COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-command-line $<TARGET_FILE:ilk>)
set_tests_properties(launch/command_line PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
