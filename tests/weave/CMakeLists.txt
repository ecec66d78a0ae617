set(built ${CMAKE_CURRENT_BINARY_DIR})
set(no_leak_check ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)

# C# comes with an MDB, whose lines must survive.
file(GLOB programs CONFIGURE_DEPENDS *.cs hooks/*.cs)
set(compiled "")
foreach(source IN LISTS programs)
  cmake_path(GET source STEM name)
  add_custom_command(OUTPUT ${built}/${name}.exe DEPENDS ${source} VERBATIM
    COMMAND ${MCS} -debug -optimize+ -unsafe -langversion:7.2 -warn:0 -out:${built}/${name}.exe ${source})
  list(APPEND compiled ${built}/${name}.exe)
endforeach()
add_custom_command(OUTPUT ${built}/Counter.dll DEPENDS library/Counter.cs VERBATIM
  COMMAND ${MCS} -target:library -warn:0 -out:${built}/Counter.dll ${CMAKE_CURRENT_SOURCE_DIR}/library/Counter.cs)
add_custom_command(OUTPUT ${built}/data.dll DEPENDS data.il ilk VERBATIM
  COMMAND ilk asm ${CMAKE_CURRENT_SOURCE_DIR}/data.il -o ${built}/data.dll)
add_custom_target(weave_inputs ALL DEPENDS ${compiled} ${built}/Counter.dll ${built}/data.dll)

foreach(name edits refusals properties symbols load_time)
  ilk_add_unit_test(${name} SOURCES workbench.c)
  target_compile_definitions(weave_${name} PRIVATE ILK_PROGRAM="$<TARGET_FILE:ilk>" BUILT="${built}/")
endforeach()
set_tests_properties(weave/load_time PROPERTIES ${no_leak_check})

function(add_weave_test name source)
  add_test(NAME weave/${name} COMMAND ${harness}/check-program ${source} ${ARGN})
  set_tests_properties(weave/${name} PROPERTIES TIMEOUT ${test_timeout_seconds} ${no_leak_check})
endfunction()

# Each file of hooks/ is woven with its `// arguments:`, and then run.
file(GLOB sources CONFIGURE_DEPENDS hooks/*)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  set(program ${source})
  if(source MATCHES "\\.cs$")
    set(program ${built}/${name}.exe)
  endif()
  add_weave_test(${name} ${source} ${CMAKE_CURRENT_SOURCE_DIR}/weave-and-run $<TARGET_FILE:ilk> ${program})
endforeach()

ilk_add_script_test(again)
ilk_add_script_test(neighbours)
ilk_add_script_test(patches)

add_test(NAME weave/compiler COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/weave-compiler $<TARGET_FILE:ilk>)
set_tests_properties(weave/compiler PROPERTIES TIMEOUT ${test_timeout_seconds})

add_executable(example_rewriter ${PROJECT_SOURCE_DIR}/examples/rewriter.c)
target_link_libraries(example_rewriter PRIVATE ilk_shared)
set(subject ${CMAKE_CURRENT_SOURCE_DIR}/example_subject.il)
add_weave_test(example:load ${subject} $<TARGET_FILE:example_rewriter> ${subject})
add_weave_test(example:save ${subject}
  sh -c "$0 $1 noisy.exe && mono noisy.exe" $<TARGET_FILE:example_rewriter> ${subject})
