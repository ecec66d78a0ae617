ilk_add_unit_test(natives)
ilk_add_program_tests(programs)
ilk_add_program_tests(endings MODES default optimised)
ilk_add_program_tests(sources FROM_SOURCE MODES default)
