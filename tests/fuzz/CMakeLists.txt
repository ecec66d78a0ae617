set(targets targets.c ../types/load_everything.c)

# The script `run` configures a build like this, with clang.
if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  foreach(name image text)
    add_executable(fuzz_${name} fuzzer.c ${targets})
    target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_compile_definitions(fuzz_${name} PRIVATE TARGET=fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE ilk_static)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
