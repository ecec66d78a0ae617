ilk_add_program_tests(.)

# AddressSanitizer's shadow memory is far beyond any such limit.
if(NOT ILK_SANITIZE)
  foreach(name out_of_memory out_of_handles)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/limited/${name}.cs)
    add_test(NAME programs/${name}
      COMMAND ${harness}/check-program ${source} prlimit --as=600000000 $<TARGET_FILE:ilk> run ${source})
    set_tests_properties(programs/${name} PROPERTIES TIMEOUT ${test_timeout_seconds})
  endforeach()
endif()

# With gcov's counters, the C frames that lead to a collection have padding on IA-32, where the dropped reference lingers.
if(ILK_COVERAGE AND TARGET ilk32)
  set_tests_properties(programs/dropped_just_now:x86 programs/dropped_just_now:x86-gc-stress PROPERTIES DISABLED ON)
endif()
