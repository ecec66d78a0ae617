# Both programs link libilk.so, as a user's would. Their whole output is judged, so the library can add nothing to it.
function(add_embedding_test name output)
  add_test(NAME embed/${name} COMMAND ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(embed/${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "^${output}\n$" TIMEOUT ${test_timeout_seconds} ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endfunction()

add_executable(embed_example ${PROJECT_SOURCE_DIR}/examples/embed.c)
target_link_libraries(embed_example PRIVATE ilk_shared)
add_embedding_test(example "42\nSystem.DivideByZeroException: [^\n]*\n  at [^\n]*divide[^\n]*sums.il:2 ?" embed_example)

set(guest ${CMAKE_CURRENT_BINARY_DIR}/guest.dll)
add_custom_command(OUTPUT ${guest} DEPENDS guest.cs VERBATIM
  COMMAND ${MCS} -target:library -optimize+ -warn:0 -out:${guest} ${CMAKE_CURRENT_SOURCE_DIR}/guest.cs)

add_executable(embed_host host.c ${guest})
target_include_directories(embed_host PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(embed_host PRIVATE -fomit-frame-pointer)
target_link_libraries(embed_host PRIVATE ilk_shared ${CMOCKA_LIBRARY})
foreach(mode default optimised gc-stress)
  add_embedding_test(host:${mode} passed embed_host ${guest} ${mode})
endforeach()

add_executable(embed_reloading reloading.c)
target_include_directories(embed_reloading PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(embed_reloading PRIVATE ilk_shared ${CMOCKA_LIBRARY})
add_test(NAME embed/reloading COMMAND embed_reloading $<TARGET_FILE:ilk> mono 2000
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(embed/reloading PROPERTIES TIMEOUT ${test_timeout_seconds} ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
