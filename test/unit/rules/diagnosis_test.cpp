#include "rules/diagnosis.hpp"

#include "support/catch.hpp"

namespace lostrow::rules {

TEST_CASE("a remembered cause is that of its diagnosis, with the episode's own event", "[rules]") {
    CauseReader reader;
    for (const std::string_view json :
         {R"({"seq":7,"entry":"a","cause":"lock","next":[]})", R"({"seq":9,"entry":"a","cause":"lock","next":[]})",
          R"({"seq":9,"entry":"b","cause":"login","next":[]})", R"({"entry":"a","cause":"lock","next":[]})",
          R"({"entry":"a","cause":"lock","next":[],"seq":3})", R"({"seq":4})", R"({"seq":4,)", R"({"seq":5,)", "", "x",
          R"(,"entry":"a","cause":"lock","next":[]})"}) {
        for (int pass = 0; pass < 2; ++pass) {
            INFO(json);
            reader.read(json);
            CHECK(reader.cause() == read_diagnosis(json).cause);
            CHECK(reader.seq() == read_diagnosis(json).seq);
        }
    }
}

} // namespace lostrow::rules
