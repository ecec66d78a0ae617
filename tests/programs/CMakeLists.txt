ilk_add_program_tests(.)
