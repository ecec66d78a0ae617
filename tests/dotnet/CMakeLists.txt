# The tests of .NET's class library. Without the .NET 10 SDK they are left out, and `make test` counts them by a label.

execute_process(COMMAND ${PROJECT_SOURCE_DIR}/tools/find-sdk OUTPUT_VARIABLE dotnet_root OUTPUT_STRIP_TRAILING_WHITESPACE)
set(dotnet_timeout_seconds 600)

function(add_dotnet_test name)
  if(dotnet_root)
    add_test(NAME dotnet/${name} COMMAND ${ARGN})
    set_tests_properties(dotnet/${name} PROPERTIES TIMEOUT ${dotnet_timeout_seconds} SKIP_RETURN_CODE 77
      ENVIRONMENT "DOTNET_ROOT=${dotnet_root};ASAN_OPTIONS=detect_leaks=0")
  else()
    add_test(NAME dotnet/${name} COMMAND sh -c "echo 'skipped: the .NET 10 SDK is not installed'; exit 77")
    set_tests_properties(dotnet/${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS lacks-sdk)
  endif()
endfunction()

# Each C file is a unit test, and each .sh file a script for harness/script.sh.
file(GLOB units CONFIGURE_DEPENDS *.c)
foreach(unit IN LISTS units)
  cmake_path(GET unit STEM name)
  add_executable(dotnet_${name} ${unit} ${harness}/reachability.c)
  target_include_directories(dotnet_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(dotnet_${name} PRIVATE ilk_static ${CMOCKA_LIBRARY})
  add_dotnet_test(${name} dotnet_${name})
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS *.sh)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_dotnet_test(${name} bash ${script} $<TARGET_FILE:ilk>)
endforeach()

# The tests of embedding and of plug-ins, on this library.
foreach(mode default gc-stress)
  add_dotnet_test(embedding:${mode} ${CMAKE_COMMAND} -E chdir ${PROJECT_SOURCE_DIR}/tests/embed
    $<TARGET_FILE:embed_host> ${PROJECT_BINARY_DIR}/tests/embed/guest.dll ${mode} dotnet)
endforeach()
add_dotnet_test(reloading ${CMAKE_COMMAND} -E chdir ${PROJECT_SOURCE_DIR}/tests/embed
  $<TARGET_FILE:embed_reloading> $<TARGET_FILE:ilk> dotnet 2000)
file(GLOB sources CONFIGURE_DEPENDS ../probe/plugin/*.cs)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_dotnet_test(plugin_${name} ${harness}/check-program ${source} $<TARGET_FILE:ilk> run --class-library dotnet
    --plugin $<TARGET_FILE:plugin> ${PROJECT_BINARY_DIR}/tests/probe/${name}.exe)
endforeach()

# Each file of programs/ is built by build-program, and judged as ilk_add_program_tests does. In the mode `dotnet`, .NET
# itself runs it, which shows that the expectations are right.
file(GLOB sources CONFIGURE_DEPENDS programs/*.cs programs/*.il)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
set(programs "")
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/programs/${name})
  set(program ${folder}/${name}.dll)
  if(dotnet_root)
    file(GLOB_RECURSE companions CONFIGURE_DEPENDS programs/${name}/*)
    add_custom_command(OUTPUT ${program} DEPENDS ${source} ${companions} build-program VERBATIM
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build-program $<TARGET_FILE:ilk> ${dotnet_root} ${source} ${folder})
    list(APPEND programs ${program})
  endif()

  ilk_read_test_comments(${source})
  foreach(mode default first optimised gc-stress dotnet)
    set(runner $<TARGET_FILE:ilk> run ${mode_options_${mode}} ${options})
    if(mode STREQUAL dotnet)
      set(runner ${dotnet_root}/dotnet)
    endif()
    if(NOT "${skipped} " MATCHES " ${mode} ")
      add_dotnet_test(${name}:${mode} ${harness}/check-program ${source} ${runner} ${program})
      set_property(TEST dotnet/${name}:${mode} APPEND PROPERTY LABELS ${mode})
    endif()
  endforeach()
endforeach()
add_custom_target(dotnet_programs ALL DEPENDS ${programs})
add_dependencies(dotnet_programs ilk)
