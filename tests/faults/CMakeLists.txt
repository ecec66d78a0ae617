ilk_add_unit_test(memory)
target_link_options(faults_memory PRIVATE -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)

# AddressSanitizer cannot start within a limit on address space.
ilk_add_python_test(limits limits.py $<IF:$<BOOL:${ILK_SANITIZE}>,uncapped,capped>)
ilk_add_python_test(outputs outputs.py)
ilk_add_python_test(formats formats.py)
ilk_add_python_test(field_data field_data.py)
