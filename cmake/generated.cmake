# Sources that the build writes: the tables of cultures and of normalization, from ICU, which only their generators
# link, and the supplement to the class library. Sets `generated_sources`; a target that compiles these sources depends on the target `generated`.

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

# internals.cs is only compiled against. Its assembly has a name that ilk takes for mscorlib.
find_program(MCS mcs REQUIRED)
set(supplement ${generated_folder}/ilk.Supplement.dll)
set(internals ${generated_folder}/System.Private.CoreLib.dll)
set(internals_source ${PROJECT_SOURCE_DIR}/src/supplement/internals/internals.cs)
file(GLOB supplement_sources CONFIGURE_DEPENDS src/supplement/*.cs)
# The two warnings are about declaring types that mscorlib has too.
set(csharp_options -target:library -langversion:7.2 -optimize+ -unsafe -warnaserror -nowarn:436,1685)
add_custom_command(OUTPUT ${supplement} BYPRODUCTS ${internals} DEPENDS ${supplement_sources} ${internals_source} VERBATIM
  COMMAND ${MCS} ${csharp_options} -out:${internals} ${internals_source}
  COMMAND ${MCS} ${csharp_options} -out:${supplement} -r:internals=${internals} ${supplement_sources})
configure_file(cmake/supplement.c.in ${generated_folder}/supplement.c @ONLY)
set_source_files_properties(${generated_folder}/supplement.c PROPERTIES OBJECT_DEPENDS ${supplement})

set(generated_sources cultures.c normalization.c supplement.c)
list(TRANSFORM generated_sources PREPEND ${generated_folder}/)
add_custom_target(generated DEPENDS ${generated_sources} ${supplement})
