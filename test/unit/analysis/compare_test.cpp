#include "analysis/compare/values.hpp"
#include "lostrow/model/error.hpp"
#include "lostrow/model/text.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

#include <rapidcheck.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <random>
#include <set>

namespace lostrow::analysis {
namespace {

using KeyedValues = std::vector<std::pair<int, std::string>>;

class ExportFiles {
public:
    /// The target has another separator, column order and spelling of its keys.
    CompareRequest request(const KeyedValues& source, const KeyedValues& target) const {
        CompareRequest request{
            .source_path = folder_.path() / "s.csv", .target_path = folder_.path() / "t.csv", .key_columns = {"ID"}};
        std::ofstream ours(request.source_path);
        std::ofstream theirs(request.target_path);
        ours << "ID,V\n";
        theirs << "v;id\n";
        const auto in_quotes = [](const std::string& value) { return '"' + replace_all(value, "\"", "\"\"") + '"'; };
        for (const auto& [key, value] : source) {
            ours << key << ',' << in_quotes(value) << '\n';
        }
        for (const auto& [key, value] : target) {
            theirs << in_quotes(value) << ';' << key << ".0\n";
        }
        return request;
    }

private:
    test::ScratchFolder folder_;
};

using KeysByKind = std::map<DifferenceKind, std::multiset<int>>;

KeysByKind plain_difference(const std::map<int, std::string>& source, const KeyedValues& target) {
    std::map<int, std::vector<std::string>> copies;
    for (const auto& [key, value] : target) {
        copies[key].push_back(value);
    }
    KeysByKind keys;
    for (const auto& [key, value] : source) {
        const std::vector<std::string> held = copies[key];
        copies.erase(key);
        for (const auto& [kind, holds] :
             {std::pair{DifferenceKind::missing, held.empty()},
              {DifferenceKind::duplicated, held.size() > 1},
              {DifferenceKind::different, std::ranges::count(held, value) < std::ssize(held)}}) {
            if (holds) {
                keys[kind].insert(key);
            }
        }
    }
    for (const auto& [key, values] : copies) {
        keys[DifferenceKind::extra].insert(key);
    }
    return keys;
}

TEST_CASE("compare: it agrees with a plain set difference, however little memory it has") {
    const ExportFiles files;
    const std::vector<std::string> values = {"a", "b,\"c\";", "two\nlines", "", std::string(300, 'x')};
    using Picks = std::vector<std::pair<std::uint8_t, std::uint8_t>>;
    CHECK(rc::check([&](const Picks& ours, const Picks& theirs, bool is_tight, bool is_threaded) {
        std::map<int, std::string> source;
        KeyedValues target;
        for (const auto& [key, value] : ours) {
            source[key % 60] = values[value % values.size()];
        }
        for (const auto& [key, value] : theirs) {
            target.emplace_back(key % 60, value % 2 == 0 && source.contains(key % 60) ? source[key % 60]
                                                                                      : values[value % values.size()]);
        }
        CompareRequest request = files.request({source.begin(), source.end()}, target);
        request.budget =
            is_tight ? CompareBudget{.block_bytes = 40, .join_bytes = 900, .listed_keys = 4} : CompareBudget{};
        request.threads = is_threaded ? 3 : 1;
        KeysByKind told;
        request.each_difference = [&](const Comparison&, const Difference& one) {
            told[one.kind].insert(std::stoi(one.key));
        };
        const Comparison comparison = compare_exports(request);
        KeysByKind expected = plain_difference(source, target);
        RC_ASSERT(told == expected);
        for (const auto kind :
             {DifferenceKind::missing, DifferenceKind::extra, DifferenceKind::different, DifferenceKind::duplicated}) {
            RC_ASSERT(comparison.count(kind) == std::ssize(expected[kind]));
        }
    }));
}

TEST_CASE("compare: a range is found from a sample of the missing rows") {
    KeyedValues source;
    KeyedValues target;
    for (int key = 0; key < 2000; ++key) {
        source.emplace_back(key, "a");
        if (key < 700 || key >= 1100) {
            target.emplace_back(key, "a");
        }
    }
    const ExportFiles files;
    CompareRequest request = files.request(source, target);
    request.budget = {.block_bytes = 64, .listed_keys = 10};
    request.wants_values = true;
    const Comparison comparison = compare_exports(request);
    CHECK(comparison.listed.size() == 10);
    REQUIRE(comparison.patterns.size() == 1);
    CHECK(comparison.patterns[0].rows == 400);
    CHECK(comparison.key_text(comparison.patterns[0].first_key) == "ID=700");
    CHECK(comparison.key_text(comparison.patterns[0].last_key) == "ID=1099");
}

TEST_CASE("compare: values are equal when they mean the same") {
    const auto same = [](std::string_view a, std::string_view b) {
        comparing::Allowances used = 0;
        return comparing::same_value(a, b, {}, {}, used);
    };
    using Pairs = std::vector<std::pair<std::string_view, std::string_view>>;
    for (const auto& [a, b] : Pairs{{"1.50", "1.5"},
                                    {".5", "0.500"},
                                    {"-0.0", "0"},
                                    {"1.5E-3", "0.0015"},
                                    {"1e+20", "100000000000000000000"},
                                    {"a  ", "a"},
                                    {"NULL", ""},
                                    {"\\N", "(null)"},
                                    {"t", "1"},
                                    {"FALSE", "f"},
                                    {"2024-03-05", "2024-03-05T00:00:00.000"},
                                    {"2024-03-05 10:00:00+01", "2024-03-05T09:00:00Z"},
                                    {"05-MAR-24 04.07.00.500000 PM", "2024-03-05 16:07:00.5"},
                                    {"25/03/2024 10:00", "2024-03-25 10:00:00"},
                                    {"0A1B2C3D-0000-4000-8000-00000000ABCD", "0a1b2c3d-0000-4000-8000-00000000abcd"}}) {
        INFO(a << " and " << b);
        CHECK((same(a, b) && same(b, a)));
    }
    for (const auto& [a, b] : Pairs{{"007", "7"},
                                    {"9007199254740993", "9007199254740992"},
                                    {"1E5", "10E4"},
                                    {"+49", "49"},
                                    {"-1", "1"},
                                    {"1,5", "1.5"},
                                    {" a", "a"},
                                    {"a", "A"},
                                    {"0", ""},
                                    {"F", "0"},
                                    {"1.1.1", "1.1.10"},
                                    {"2024-03-05 10:00:00.1234567", "2024-03-05 10:00:00.123456"},
                                    {"2024-03-05 10:00:00+01", "2024-03-05 10:00:00+02"}}) {
        INFO(a << " and " << b);
        CHECK((!same(a, b) && !same(b, a)));
    }
    CHECK_THROWS_AS(same("05/03/2024", "2024-03-05"), Error);
}

} // namespace
} // namespace lostrow::analysis
