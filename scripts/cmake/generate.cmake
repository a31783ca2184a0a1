# Sources that are written at build time, so that adding a data file or a product needs no second edit.

# The page of `view` carries D3, and with it the notice that its licence asks for. These are files for a browser, so a
# cross build takes the host's.
find_file(LOSTROW_D3 d3.min.js PATHS /usr/share/nodejs/d3/dist REQUIRED NO_CMAKE_FIND_ROOT_PATH DOC "D3 version 5")
find_file(LOSTROW_D3_LICENCE copyright PATHS /usr/share/doc/node-d3 REQUIRED NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
          DOC "The licence of D3")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${LOSTROW_D3})
file(READ ${LOSTROW_D3} d3_script)
file(READ ${LOSTROW_D3_LICENCE} d3_licence)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/third_party/d3.js CONTENT "/*\n@d3_licence@*/\n@d3_script@" @ONLY)

# Builds the data files below each root into the program; src/model/built_in_files.hpp reads them.
function(lostrow_embed output)
  set(entries "third_party/d3.js|${PROJECT_BINARY_DIR}/generated")
  set(files ${PROJECT_BINARY_DIR}/generated/third_party/d3.js)
  foreach(root IN LISTS ARGN)
    file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE ${root} ${root}/grammars/*.toml ${root}/src/*.toml
         ${root}/src/*.sql ${root}/src/*.mustache ${root}/src/*.css ${root}/src/*.js ${root}/src/*.txt)
    foreach(path IN LISTS paths)
      list(APPEND entries "${path}|${root}")
      list(APPEND files ${root}/${path})
    endforeach()
  endforeach()
  list(SORT entries)
  set(script ${PROJECT_SOURCE_DIR}/scripts/cmake/embed.cmake)
  file(CONFIGURE OUTPUT ${output}.list CONTENT "${entries}")
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DLIST=${output}.list -DOUTPUT=${output} -P ${script}
    DEPENDS ${files} ${output}.list ${script}
    COMMENT "Embedding data files" VERBATIM)
endfunction()

# Defines lostrow::products::registrations(), with a line for each src/products/NAME/product.cpp below each root.
function(lostrow_register_products output)
  list(TRANSFORM ARGN APPEND /src/products/*/product.cpp OUTPUT_VARIABLE patterns)
  file(GLOB names CONFIGURE_DEPENDS ${patterns})
  list(TRANSFORM names REPLACE ".*/([^/]+)/product\\.cpp$" "\\1")
  list(SORT names)
  set(declarations "")
  set(lines "")
  foreach(name IN LISTS names)
    string(APPEND declarations "namespace ${name} { Product product(); }\n")
    string(APPEND lines "{\"${name}\", ${name}::product},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "#include \"products/registry.hpp\"
namespace lostrow::products {
${declarations}std::vector<Registration> registrations() { return {\n${lines}}; }
}
")
endfunction()

# Defines lostrow::source_digest(). It covers all the code, because a link step calls on much that is outside src/link.
function(lostrow_digest output)
  set(files "")
  foreach(root IN LISTS ARGN)
    file(GLOB_RECURSE paths CONFIGURE_DEPENDS ${root}/src/*.?pp ${root}/src/*.sql ${root}/grammars/*.?pp
         ${root}/include/*.hpp)
    list(APPEND files ${paths})
  endforeach()
  set(script ${PROJECT_SOURCE_DIR}/scripts/cmake/digest.cmake)
  file(CONFIGURE OUTPUT ${output}.list CONTENT "${files}")
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DLIST=${output}.list -DOUTPUT=${output} -P ${script}
    DEPENDS ${files} ${output}.list ${script}
    COMMENT "Taking a digest of the sources" VERBATIM)
endfunction()

# Builds the tz database into the program, for systems that have none.
function(lostrow_zones output)
  find_path(LOSTROW_ZONES tzdata.zi PATHS /usr/share/zoneinfo REQUIRED NO_CMAKE_FIND_ROOT_PATH DOC "The tz database")
  set(script ${PROJECT_SOURCE_DIR}/scripts/cmake/zones.cmake)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${LOSTROW_ZONES} -DOUTPUT=${output} -P ${script}
    DEPENDS ${LOSTROW_ZONES}/tzdata.zi ${script}
    COMMENT "Embedding time zones" VERBATIM)
endfunction()

# Sets `result` to the generated sources for a program that is made of these source trees.
function(lostrow_generate result)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
  lostrow_embed(${folder}/built_in_files.cpp ${ARGN})
  lostrow_register_products(${folder}/registrations.cpp ${ARGN})
  lostrow_digest(${folder}/source_digest.cpp ${ARGN})
  set(${result} ${folder}/source_digest.cpp ${folder}/built_in_files.cpp ${folder}/registrations.cpp PARENT_SCOPE)
endfunction()
