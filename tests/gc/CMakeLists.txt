# There is one heap a process, so each set of options has a program of its own.
ilk_add_unit_test(behaviour SOURCES objects.c)
ilk_add_unit_test(graphs SOURCES objects.c model.c)
ilk_add_unit_test(stress SOURCES objects.c model.c)
ilk_add_unit_test(marking SOURCES objects.c model.c)
ilk_add_unit_test(exhaustion SOURCES objects.c)
