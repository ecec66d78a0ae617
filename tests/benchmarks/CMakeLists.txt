# The C# compiler, running on ilk, builds each benchmark, which then runs at the small size that its comments give.
ilk_add_program_tests(${PROJECT_SOURCE_DIR}/benchmarks FROM_SOURCE MODES default)
