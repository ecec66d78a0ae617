set(shapes ${CMAKE_CURRENT_BINARY_DIR}/shapes.exe)
ilk_compile_csharp(${CMAKE_CURRENT_SOURCE_DIR}/shapes.cs ${shapes})
ilk_add_unit_test(loading SOURCES load_everything.c ${shapes})
target_compile_definitions(types_loading PRIVATE SHAPES_PATH="${shapes}")
ilk_add_program_tests(programs)
ilk_add_script_test(assemblies)
set_tests_properties(types/assemblies PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)

set(libraries ${CMAKE_CURRENT_SOURCE_DIR}/libraries)
set(plugin ${CMAKE_CURRENT_BINARY_DIR}/hidden/Plugin.dll)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/hidden)
add_custom_command(OUTPUT host.exe BYPRODUCTS ${plugin} DEPENDS ilk ${libraries}/Plugin.il ${libraries}/host.cs VERBATIM
  COMMAND ilk asm ${libraries}/Plugin.il -o ${plugin}
  COMMAND ${MCS} -r:${plugin} -out:host.exe ${libraries}/host.cs)
configure_file(${libraries}/host.exe.config . COPYONLY)
add_custom_target(types_host ALL DEPENDS host.exe)
add_test(NAME types/host
  COMMAND ${harness}/check-program ${libraries}/host.cs $<TARGET_FILE:ilk> run host.exe ${plugin})
set_tests_properties(types/host PROPERTIES TIMEOUT ${test_timeout_seconds} ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
