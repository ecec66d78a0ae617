# AddressSanitizer warns of any coroutine, and loses track of the frames that pthread_exit or a throw on a coroutine drops,
# so those two are left out under it. Its reports go to asan.PID in this folder of the build.
set(environment ASAN_OPTIONS=detect_leaks=0:handle_segv=0:log_path=${CMAKE_CURRENT_BINARY_DIR}/asan)
if(ILK_SANITIZE)
  list(APPEND environment UNDER_ASAN=1)
endif()

ilk_add_script_test(neighbours)
if(TARGET ilk32)
  ilk_add_script_test(address_space)
endif()

set(guest ${CMAKE_CURRENT_BINARY_DIR}/guest.dll)
add_custom_command(OUTPUT ${guest} DEPENDS guest.cs VERBATIM
  COMMAND ${MCS} -target:library -optimize+ -warn:0 -out:${guest} ${CMAKE_CURRENT_SOURCE_DIR}/guest.cs)
add_executable(foreign_hosts hosts.c ${guest})
target_compile_options(foreign_hosts PRIVATE -fomit-frame-pointer -fno-sanitize=all)
target_link_libraries(foreign_hosts PRIVATE ilk_shared)
add_test(NAME foreign/hosts COMMAND foreign_hosts ${guest})
set_tests_properties(foreign/neighbours foreign/hosts PROPERTIES TIMEOUT ${test_timeout_seconds} ENVIRONMENT "${environment}")
