ilk_add_script_test(show)
ilk_add_script_test(marshalling)
ilk_add_script_test(forms)
ilk_add_script_test(libraries)
ilk_add_python_test(empty_members empty_members.py)

add_executable(random_signatures random_signatures.c)
target_include_directories(random_signatures PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(random_signatures PRIVATE ilk_static)

# Most of the time is gcc's, so the sanitized build, which runs second, takes fewer.
set(signature_count 2000)
if(ILK_SANITIZE)
  set(signature_count 200)
endif()
foreach(program ilk ilk32)
  if(TARGET ${program})
    add_test(NAME abi/random_signatures:${program} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compare-with-gcc
      $<TARGET_FILE:${program}> $<TARGET_FILE:random_signatures> 1 ${signature_count})
    set_tests_properties(abi/random_signatures:${program} PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
  endif()
endforeach()

if(TARGET ilk32)
  ilk_add_script_test(tools_on_x86)
endif()
set_tests_properties(abi/show abi/marshalling abi/forms abi/libraries PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
