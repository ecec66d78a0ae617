# The C# compiler, running on ilk, builds each benchmark, which then runs at the small size that its comments give.
# Under the sanitizers that would take most of a minute, and tests/mono already runs the compiler there.
if(NOT ILK_SANITIZE)
  ilk_add_program_tests(${PROJECT_SOURCE_DIR}/benchmarks FROM_SOURCE MODES default)
endif()
