set(built ${CMAKE_CURRENT_BINARY_DIR})

function(add_probe_test name)
  add_test(NAME probe/${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(probe/${name} PROPERTIES TIMEOUT ${test_timeout_seconds}
    ENVIRONMENT "ILK=$<TARGET_FILE:ilk>;BUILT=${built};ASAN_OPTIONS=detect_leaks=0")
endfunction()

function(add_plugin name source)
  add_library(${name} MODULE ${source})
  set_target_properties(${name} PROPERTIES PREFIX "")
  target_compile_options(${name} PRIVATE -fomit-frame-pointer)
endfunction()

add_plugin(plugin plugin.c)
add_plugin(argument_changer ${PROJECT_SOURCE_DIR}/examples/argument_changer.c)
# A plug-in need link nothing, as the first shows; but it may.
target_link_libraries(argument_changer PRIVATE ilk_shared)
add_plugin(no_plugin ${PROJECT_SOURCE_DIR}/examples/call_counter.c)
add_executable(call_counter ${PROJECT_SOURCE_DIR}/examples/call_counter.c)
target_link_libraries(call_counter PRIVATE ilk_shared)

set(modes default first optimised gc-stress)
if(TARGET ilk32)
  add_plugin(plugin32 plugin.c)
  target_compile_options(plugin32 PRIVATE -m32)
  target_link_options(plugin32 PRIVATE -m32)
  set_target_properties(plugin32 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  list(APPEND modes x86 x86-optimised)
endif()

ilk_compile_csharp(${CMAKE_CURRENT_SOURCE_DIR}/subject.cs ${built}/subject.exe)
ilk_compile_csharp(${CMAKE_CURRENT_SOURCE_DIR}/throwing.cs ${built}/throwing.exe)
set(compiled ${built}/subject.exe ${built}/throwing.exe)

# Each program of plugin/ has plugin.c attach hooks, and is judged by its own comments.
file(GLOB sources CONFIGURE_DEPENDS plugin/*)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  set(program ${source})
  if(source MATCHES "\\.cs$")
    set(program ${built}/${name}.exe)
    ilk_compile_csharp("${source};${CMAKE_CURRENT_SOURCE_DIR}/Control.cs" ${program})
    list(APPEND compiled ${program})
  endif()
  file(STRINGS ${source} skipped REGEX "^// skip-mode:")
  foreach(mode IN LISTS modes)
    set(plugin plugin)
    if(mode MATCHES x86)
      set(plugin plugin32)
    endif()
    if(NOT skipped MATCHES "^[^(]* ${mode} ")
      add_probe_test(${name}:${mode} ${harness}/check-program ${source}
        $<TARGET_FILE:ilk> run ${mode_options_${mode}} --plugin $<TARGET_FILE:${plugin}> ${program})
    endif()
  endforeach()
endforeach()
add_custom_target(probe_programs ALL DEPENDS ${compiled})

foreach(mode IN LISTS modes)
  add_probe_test(throwing:${mode} ${harness}/check-program ${CMAKE_CURRENT_SOURCE_DIR}/throwing.cs $<TARGET_FILE:ilk>
    run ${mode_options_${mode}} -m Target::* --before Hooks::Before --after Hooks::After ${built}/throwing.exe)
endforeach()

foreach(case Trace Profile Endings Step Hooks Compiler)
  string(TOLOWER ${case} name)
  add_probe_test(${name} ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/tools.py ${case})
endforeach()
