if(NOT ILK_SANITIZE AND NOT ILK_COVERAGE)
  ilk_add_script_test(deb)
  ilk_add_script_test(clone)
  # It compiles the project, so it starts first and may take longer.
  set_tests_properties(packaging/clone PROPERTIES COST 100 TIMEOUT 900)
endif()
