# The libraries of the Windows program, which scripts/package fetches. conda-forge's DLLs have C interfaces, so any
# compiler can use them. The C++ libraries are built here, and those that are only headers are the host's.
set(dlls ${LOSTROW_BORROWED}/win-64/Library)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/host_headers)
foreach(name absl boost fmt kainjow nlohmann toml++ xxhash.h)
  file(CREATE_LINK /usr/include/${name} ${PROJECT_BINARY_DIR}/host_headers/${name} SYMBOLIC)
endforeach()

# GCC 12.2 writes a path's text as UTF-8, but reads it as Latin-1 (its bug 95048). This copy of the header has the fix.
find_file(LOSTROW_PATH_HEADER bits/fs_path.h PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} NO_DEFAULT_PATH REQUIRED)
file(READ ${LOSTROW_PATH_HEADER} header)
string(REPLACE "_UCvt : std::codecvt<wchar_t, char, std::mbstate_t>" "_UCvt : std::codecvt_utf8_utf16<wchar_t>" header
               "${header}")
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/host_headers/bits/fs_path.h CONTENT "${header}")

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/header_libraries.cpp CONTENT "#define XXH_STATIC_LINKING_ONLY
#define XXH_IMPLEMENTATION
#include <xxhash.h>
#define TOML_IMPLEMENTATION
#include <toml++/toml.h>
")

set(cctz ${LOSTROW_BORROWED}/abseil/absl/time/internal/cctz/src)
# MinGW has no weak symbols, so the default must make way for the one in src/model/zone.cpp.
set_property(SOURCE ${cctz}/zone_info_source.cc PROPERTY COMPILE_DEFINITIONS zone_info_source_factory=default_factory)
file(GLOB borrowed_sources ${cctz}/*.cc ${LOSTROW_BORROWED}/re2/re2/*.cc
     ${LOSTROW_BORROWED}/re2/util/rune.cc ${LOSTROW_BORROWED}/re2/util/strutil.cc ${LOSTROW_BORROWED}/fmtlib/src/format.cc
     ${LOSTROW_BORROWED}/boost1.74/libs/program_options/src/*.cpp)
list(FILTER borrowed_sources EXCLUDE REGEX "/[^/]*(_test|benchmark)[^/]*$")
add_library(borrowed STATIC ${borrowed_sources} ${PROJECT_BINARY_DIR}/generated/header_libraries.cpp)
set_target_properties(borrowed PROPERTIES UNITY_BUILD OFF)
target_compile_options(borrowed PRIVATE -w PUBLIC -Wa,-mbig-obj)
target_compile_definitions(borrowed PUBLIC TOML_HEADER_ONLY=0 TOML_ENABLE_WINDOWS_COMPAT=0 U_SHOW_CPLUSPLUS_API=0
                                           NOMINMAX _WIN32_WINNT=0x0A00)
target_include_directories(borrowed SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/host_headers ${dlls}/include
                           ${LOSTROW_BORROWED}/re2)
foreach(name archive sqlite3 libcrypto-3-x64 zlib zstd icuuc78 libexpat)
  target_link_libraries(borrowed PUBLIC ${dlls}/bin/${name}.dll)
endforeach()
# The stack is as large as Linux gives. src/model/platform/windows_process.cpp explains the wrap.
target_link_options(borrowed PUBLIC -static -s -Wl,--stack,8388608,--wrap=__cxa_thread_atexit,--no-insert-timestamp)

add_library(Boost::program_options ALIAS borrowed)
add_library(fmt::fmt ALIAS borrowed)
set(LOSTROW_DEPENDENCIES borrowed)
