#include "lostrow/link/open_case.hpp"
#include "lostrow/model/text.hpp"
#include "lostrow/store/case_file.hpp"
#include "store/source_list.hpp"
#include "store/source_writer.hpp"
#include "support/cases.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

#include <fstream>
#include <sstream>

namespace lostrow::test {
namespace {

/// As a build that knew none of these secrets would.
void store_unmasked(store::Database& db, std::string_view format_name, const std::string& text) {
    const formats::Format& format = *formats::find_format(format_name);
    const catalog::Catalog catalog;
    store::SourceList sources(db);
    store::SourceWriter writer(db, catalog, {.threads = 1});
    writer.begin(sources.begin(format, Side::unstated), format);
    const std::unique_ptr<formats::Parser> parser = format.make_parser({});
    parser->feed(text, writer);
    parser->finish(writer);
    writer.finish();
    sources.end({.name = std::string(format_name), .status = "read", .sha256 = std::string(format_name)});
}

std::string all_text_of(store::Database& db) {
    return join(db.texts("SELECT raw || text FROM records UNION ALL SELECT text || attrs FROM events UNION ALL "
                         "SELECT attrs || new_values FROM changes UNION ALL SELECT example FROM templates"),
                "\n");
}

} // namespace

TEST_CASE("a case that an earlier build stored shows no secret, and loses them when it is written", "[store]") {
    const ScratchFolder folder;
    const std::string path = (folder.path() / "c.db").string();
    {
        store::Database db = store::open_case_file(path, store::Creation::if_missing);
        store::Transaction transaction(db);
        store_unmasked(
            db, "replicate_log",
            banner_line("06:00:00") +
                log_line("2025-06-02T06:00:01", "No login with a=1;securityDbEncryption=Hush1;b=2\n  goes on", 'E') +
                log_line("2025-06-02T06:00:02", "Ran db2 connect to SHOP user app using Hush2", 'I'));
        store_unmasked(db, "replicate_task",
                       R"({"cmd.replication_definition": {"databases": [{"db_settings": {"walletPin": "Hush3"}}]}})");
        store_unmasked(
            db, "apply_exceptions",
            "TASK_NAME,TABLE_OWNER,TABLE_NAME,ERROR_TIME,STATEMENT,ERROR\n"
            R"csv(T,S,U,2025-06-02 06:00:03,"INSERT INTO S.U (ID,KENNWORT) VALUES (1,'Hush4')",ORA-00001)csv");
        transaction.commit();
    }
    for (const bool in_place : {false, true}) {
        link::OpenCase opened = link::open_case({.case_file = path, .update_in_place = in_place});
        const std::string text = all_text_of(opened.db);
        CHECK_FALSE(contains(text, "Hush"));
        CHECK(opened.db.texts("SELECT text FROM records WHERE severity = 'error'") ==
              std::vector<std::string>{"No login with a=1;securityDbEncryption=********;b=2\n  goes on"});
        std::ostringstream bytes;
        bytes << std::ifstream(path, std::ios::binary).rdbuf();
        CHECK(contains(bytes.str(), "Hush") == !in_place);
    }
}

} // namespace lostrow::test
