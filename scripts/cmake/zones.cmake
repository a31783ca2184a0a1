# Run with -P: writes every zone of the tz database in FOLDER into OUTPUT. src/model/built_in_zones.hpp reads them.
file(STRINGS ${FOLDER}/tzdata.zi lines REGEX "^[ZL] ")
set(zones "")
set(names "")
foreach(line IN LISTS lines)
  if(line MATCHES "^Z ([^ ]+)")
    set(name ${CMAKE_MATCH_1})
    set(zone ${name})
    file(READ ${FOLDER}/${zone} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${bytes})
    string(MD5 id ${zone})
    string(APPEND zones "constexpr auto zone_${id} = \"${bytes}\"sv;\n")
  elseif(line MATCHES "^L ([^ ]+) ([^ ]+)")
    set(name ${CMAKE_MATCH_2})
    string(MD5 id ${CMAKE_MATCH_1})
  endif()
  string(APPEND names "{\"${name}\"sv, zone_${id}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"model/built_in_zones.hpp\"
using namespace std::string_view_literals;
${zones}constexpr std::string_view all_zones[][2] = {\n${names}};
std::string_view lostrow::built_in_zone(std::string_view name) {
for (const auto& zone : all_zones) { if (zone[0] == name) { return zone[1]; } }
return {};
}
")
