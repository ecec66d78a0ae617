ilk_add_unit_test(containers)
ilk_add_unit_test(control_group)

ilk_add_unit_test(shared_library)
target_compile_definitions(base_shared_library PRIVATE SHARED_LIBRARY="$<TARGET_FILE:ilk_shared>")
add_dependencies(base_shared_library ilk_shared)

ilk_add_script_test(configuration)
