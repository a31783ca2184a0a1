#include "grammars/replicate/usual_header.hpp"

#include "support/catch.hpp"

#include <string>
#include <vector>

namespace lostrow::grammars::task_log {
namespace {

std::vector<std::string_view> parts_of(const Header& header) {
    return {header.thread, header.time, header.fraction, header.component, header.severity, header.message};
}

/// Whether the line has the usual header. If so, the grammar must read it alike.
bool is_usual(const std::string& line) {
    Header usual;
    if (!parse_usual_header(line, usual)) {
        return false;
    }
    if (Header general; !parse_header(line, false, general) || parts_of(general) != parts_of(usual)) {
        FAIL("the grammar reads this otherwise: " << line);
    }
    return true;
}

TEST_CASE("the usual header is read as the grammar reads it, whichever byte is changed", "[replicate]") {
    const std::string line = GENERATE("00007204: 2025-06-02T06:00:09:004512 [SORTER          ]E:  Queue is full",
                                      "00007204: 2025-06-02T06:00:09 [SOURCE_CAPTURE_2]V:  Queue is full",
                                      "00007204: 2025-06-02T06:00:09 [IO              ]I:  Queue is full");
    CHECK(is_usual(line));
    int usual = 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
        is_usual(line.substr(0, at));
        is_usual(std::string(line).erase(at, 1));
        for (int byte = 0; byte < 256; ++byte) {
            usual += is_usual(std::string(line).replace(at, 1, 1, static_cast<char>(byte))) ? 1 : 0;
        }
    }
    CHECK(usual > 15 * 256); // Any byte of the message may change.
}

} // namespace
} // namespace lostrow::grammars::task_log
