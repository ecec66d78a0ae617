ilk_add_program_tests(.)

# AddressSanitizer's shadow memory is far beyond any such limit.
if(NOT ILK_SANITIZE)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/limited/out_of_memory.cs)
  add_test(NAME programs/out_of_memory
    COMMAND ${harness}/check-program ${source} prlimit --as=600000000 $<TARGET_FILE:ilk> run ${source})
  set_tests_properties(programs/out_of_memory PROPERTIES TIMEOUT ${test_timeout_seconds})
endif()
