# Sources that the build writes: the tables of cultures and of normalization, from ICU, which only their generators
# link. Sets `generated_sources`; a target that compiles these sources depends on the target `generated`.

set(generated_folder ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated_folder})

find_package(ICU REQUIRED COMPONENTS uc i18n)
file(GLOB base_sources CONFIGURE_DEPENDS src/base/*.c)
add_library(table_support STATIC ${base_sources})
target_link_libraries(table_support PUBLIC ICU::uc ICU::i18n m)

# ilk_generate_table(NAME [INPUT])
function(ilk_generate_table name)
  add_executable(${name}_tables tools/tables/${name}.c)
  target_link_libraries(${name}_tables PRIVATE table_support)
  set_target_properties(${name}_tables PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${generated_folder})
  add_custom_command(OUTPUT ${generated_folder}/${name}.c DEPENDS ${name}_tables ${ARGN} VERBATIM
    COMMAND ${name}_tables ${ARGN} ${generated_folder}/${name}.c)
endfunction()

ilk_generate_table(cultures ${PROJECT_SOURCE_DIR}/tools/tables/conventions.txt)
ilk_generate_table(normalization)

set(generated_sources cultures.c normalization.c)
list(TRANSFORM generated_sources PREPEND ${generated_folder}/)
add_custom_target(generated DEPENDS ${generated_sources})
