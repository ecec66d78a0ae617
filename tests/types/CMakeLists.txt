set(shapes ${CMAKE_CURRENT_BINARY_DIR}/shapes.exe)
ilk_compile_csharp(${CMAKE_CURRENT_SOURCE_DIR}/shapes.cs ${shapes})
ilk_add_unit_test(loading SOURCES load_everything.c ${shapes})
target_compile_definitions(types_loading PRIVATE SHAPES_PATH="${shapes}")
