add_library(churn MODULE churn.c)
set(source ${CMAKE_CURRENT_SOURCE_DIR}/sixteen_threads.cs)
ilk_compile_csharp(${source} ${CMAKE_CURRENT_BINARY_DIR}/sixteen_threads.exe)
add_custom_target(soak_program ALL DEPENDS sixteen_threads.exe)
add_test(NAME soak/sixteen_threads
  COMMAND ${harness}/check-program ${source} $<TARGET_FILE:ilk> run --plugin $<TARGET_FILE:churn> sixteen_threads.exe)
set_tests_properties(soak/sixteen_threads PROPERTIES
  TIMEOUT ${test_timeout_seconds} ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
