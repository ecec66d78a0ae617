ilk_add_unit_test(access)
