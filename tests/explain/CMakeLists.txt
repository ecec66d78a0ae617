find_program(PYTHON python3 REQUIRED)

ilk_add_unit_test(words)

# add_script_test(NAME SCRIPT [ARGUMENT...]) runs a script of this folder at the project's root, with ilk in $ILK.
function(add_script_test name script)
  add_test(NAME explain/${name} COMMAND ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(explain/${name} PROPERTIES
    TIMEOUT ${test_timeout_seconds} ENVIRONMENT "ILK=$<TARGET_FILE:ilk>;ASAN_OPTIONS=detect_leaks=0")
endfunction()

add_script_test(tutorial transcript.py docs/tutorial.md)
add_script_test(manual transcript.py docs/explain.md)
add_script_test(views transcript.py tests/explain/views.md)
add_script_test(listings listings.py)
add_script_test(page page.py)
