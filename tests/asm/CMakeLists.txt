ilk_add_unit_test(generated)
ilk_add_program_tests(programs MODES default optimised)
ilk_add_program_tests(${PROJECT_SOURCE_DIR}/examples FROM_SOURCE MODES default)

file(GLOB mistakes CONFIGURE_DEPENDS errors/*.il)
foreach(source IN LISTS mistakes)
  cmake_path(GET source STEM name)
  add_test(NAME asm/errors:${name} COMMAND ${harness}/check-program ${source} $<TARGET_FILE:ilk> asm ${source} -o /dev/null)
endforeach()

ilk_add_script_test(command_line)
ilk_add_script_test(ilasm)
ilk_add_script_test(ilasm_failures)
ilk_add_script_test(strong_names)
