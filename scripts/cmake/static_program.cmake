# lostrow_static is the program with every library inside it. It links the same objects as lostrow, and builds only
# the two libraries of which Debian has no archive.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/toml.cpp CONTENT "#define TOML_HEADER_ONLY 0
#define TOML_IMPLEMENTATION
#include <toml++/toml.h>
")

add_executable(lostrow_static EXCLUDE_FROM_ALL $<TARGET_OBJECTS:lostrow_cli>
               ${LOSTROW_BORROWED}/fmtlib/src/format.cc ${PROJECT_BINARY_DIR}/generated/toml.cpp
               ${PROJECT_SOURCE_DIR}/scripts/packaging/utf8_names.cpp)
set_target_properties(lostrow_static PROPERTIES UNITY_BUILD OFF LINK_DEPENDS $<TARGET_FILE:lostrow_library>)
add_dependencies(lostrow_static lostrow_library)
target_link_options(lostrow_static PRIVATE -static -s -Wl,--wrap=nl_langinfo)
target_link_libraries(lostrow_static PRIVATE $<TARGET_FILE:lostrow_library> boost_program_options sqlite3 archive nettle
                      lzma bz2 crypto z re2 zstd xxhash icuuc icudata expat absl_time_zone absl_civil_time)
