# Compiler settings that every target of the project shares.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE_PROGRAM})
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=lld LOSTROW_HAS_LLD)
if(LOSTROW_HAS_LLD AND NOT WIN32)
  add_link_options(-fuse-ld=lld -Wl,--gc-sections)
endif()

function(lostrow_target target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
                                             $<$<BOOL:${LOSTROW_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
  # GCC 12 reports overlaps that cannot happen inside std::string once it inlines (its bugs 105329 and 105651).
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_compile_options(${target} PRIVATE -Wno-restrict -Wno-maybe-uninitialized)
  endif()

  # A unity build compiles a folder at a time, so heavy headers are parsed once a folder.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    get_filename_component(folder ${source} DIRECTORY)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
    if(folder MATCHES "^(src|test)")
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# The shared SQLite calls its own functions through a table, which makes every query about a fifth slower. So the
# program takes the archive beside it, if there is one that needs no further library.
option(LOSTROW_STATIC_SQLITE "Link SQLite into the program, where the system has an archive of it" ON)
function(lostrow_prefer_static_sqlite target)
  string(REGEX REPLACE "\\.so$" ".a" archive "${SQLite3_LIBRARY}")
  if(NOT LOSTROW_STATIC_SQLITE OR WIN32 OR NOT archive MATCHES "\\.a$" OR NOT EXISTS "${archive}")
    return()
  endif()
  include(CheckCXXSymbolExists)
  set(CMAKE_REQUIRED_INCLUDES ${SQLite3_INCLUDE_DIRS})
  set(CMAKE_REQUIRED_LIBRARIES ${archive} Threads::Threads ${CMAKE_DL_LIBS})
  check_cxx_symbol_exists(sqlite3_open sqlite3.h LOSTROW_SQLITE_ARCHIVE_LINKS)
  if(LOSTROW_SQLITE_ARCHIVE_LINKS)
    target_link_libraries(${target} PRIVATE ${archive} ${CMAKE_DL_LIBS})
  endif()
endfunction()
