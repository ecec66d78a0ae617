set(targets targets.c damage.c ../types/load_everything.c)

ilk_add_unit_test(replay SOURCES ${targets})
target_compile_definitions(fuzz_replay PRIVATE TESTS="${PROJECT_SOURCE_DIR}/tests/")

# Each finding also says what the verifier makes of it.
file(GLOB findings CONFIGURE_DEPENDS findings/*.il)
foreach(source IN LISTS findings)
  cmake_path(GET source STEM name)
  add_test(NAME fuzz/${name} COMMAND ${harness}/check-program ${source} $<TARGET_FILE:ilk> verify --safe ${source})
endforeach()

# These link only in the build that the script `run` configures, with clang.
foreach(name image text)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL fuzzer.c ${targets})
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(fuzz_${name} PRIVATE TARGET=fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE ilk_static)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
