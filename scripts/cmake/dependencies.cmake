# The libraries that lostrow links. scripts/setup names the packages that hold them.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Boost 1.74 REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(SQLite3 3.39 REQUIRED)
find_package(LibArchive REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(absl REQUIRED)
find_package(ZLIB REQUIRED)
find_package(EXPAT REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

set(LOSTROW_DEPENDENCIES
    Threads::Threads Boost::boost fmt::fmt SQLite::SQLite3 LibArchive::LibArchive OpenSSL::Crypto ZLIB::ZLIB
    tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json PkgConfig::RE2 PkgConfig::ZSTD PkgConfig::XXHASH
    ICU::uc EXPAT::EXPAT absl::time_zone absl::civil_time)
