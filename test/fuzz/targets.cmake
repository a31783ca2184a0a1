# The ordinary tests replay what the fuzzer has found. scripts/fuzz builds the fuzzer itself, which needs Clang.
target_sources(lostrow_tests PRIVATE ${CMAKE_CURRENT_LIST_DIR}/checks.cpp)

option(LOSTROW_FUZZ "Build the libFuzzer driver" OFF)
if(LOSTROW_FUZZ)
  file(GLOB_RECURSE fuzzed_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/model/*.cpp
       ${PROJECT_SOURCE_DIR}/src/input/*.cpp ${PROJECT_SOURCE_DIR}/src/formats/*.cpp)
  list(FILTER fuzzed_sources EXCLUDE REGEX "/model/version\\.cpp$")
  foreach(parser link/goldengate/expansion output/masking/scanner output/masking/value_ends
                 output/masking/safe_words store/block)
    list(APPEND fuzzed_sources ${PROJECT_SOURCE_DIR}/src/${parser}.cpp)
  endforeach()
  # Ninja has the rule for this file from the library; CMake looks for one only in this folder.
  set_source_files_properties(${resources} PROPERTIES GENERATED ON)
  add_executable(lostrow_fuzzer ${fuzzed_sources} ${resources} ${format_registry} ${CMAKE_CURRENT_LIST_DIR}/checks.cpp
                                ${CMAKE_CURRENT_LIST_DIR}/driver.cpp)
  set(fuzz_flags -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(lostrow_fuzzer PRIVATE -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS ${fuzz_flags})
  target_link_options(lostrow_fuzzer PRIVATE ${fuzz_flags})
  target_include_directories(lostrow_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/test)
  target_link_libraries(lostrow_fuzzer PRIVATE ${LOSTROW_DEPENDENCIES})
  set_target_properties(lostrow_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  lostrow_target(lostrow_fuzzer)
endif()
