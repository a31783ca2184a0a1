#include "cli/shared_options.hpp"

#include "cli/archive_member.hpp"
#include "cli/typed_options.hpp"
#include "lostrow/formats/format.hpp"
#include "lostrow/input/typed.hpp"
#include "lostrow/model/table_name.hpp"
#include "lostrow/model/text.hpp"
#include "lostrow/model/zone.hpp"
#include "lostrow/output/rows.hpp"
#include "model/paths.hpp"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fmt/core.h>

namespace lostrow::cli {
namespace {

constexpr std::int64_t most_threads = 256;

/// `[GLOB=]VALUE` or `TABLE=N`, cut at its last sign.
std::pair<std::string, std::string> subject_and_value(std::string_view typed) {
    const std::size_t sign = typed.rfind('=');
    if (sign == std::string_view::npos) {
        return {"", std::string(trim(typed))};
    }
    return {std::string(trim(typed.substr(0, sign))), std::string(trim(typed.substr(sign + 1)))};
}

/// No shell on Windows does this.
std::vector<std::string> with_wildcards_expanded(const std::vector<std::string>& typed) {
    std::vector<std::string> paths;
    for (const std::string& one : typed) {
        std::ranges::move(expand_wildcards(one), std::back_inserter(paths));
    }
    return paths;
}

void add_stated(link::CaseRequest& request, store::Fact fact, std::string_view option) {
    for (const store::Fact& earlier : request.facts) {
        if (earlier.kind == fact.kind && equals_ignoring_case(earlier.subject, fact.subject) &&
            earlier.value != fact.value) {
            throw Error(fmt::format("--{} states both {} and {} for {}", option, earlier.value, fact.value,
                                    fact.subject.empty() ? "the same files" : fact.subject),
                        "give one of them");
        }
    }
    request.facts.push_back(std::move(fact));
}

void add_clock_facts(const Arguments& arguments, link::CaseRequest& request) {
    for (const std::string& typed : arguments.values("zone")) {
        auto [glob, zone] = subject_and_value(typed);
        if (!Zone::parse(zone)) {
            throw Error(fmt::format("--zone: '{}' is not a zone that lostrow knows", zone),
                        "give an IANA name such as America/Chicago, or an offset such as -06:00; "
                        "abbreviations such as CST mean different things in different countries");
        }
        add_stated(request, stated_fact(arguments, "zone", std::move(glob), std::move(zone)), "zone");
    }
    if (arguments.has("date-order")) {
        request.facts.push_back(stated_fact(arguments, "date_order", "", arguments.value("date-order")));
    }
    if (arguments.has("skew")) {
        request.facts.push_back(stated_fact(arguments, "skew", "", std::to_string(duration_option(arguments, "skew"))));
    }
}

/// False if `path` names no file inside an archive.
bool add_member(const Arguments& arguments, std::string_view option, const std::string& path, Side side,
                link::CaseRequest& request) {
    std::optional<store::Input> member =
        reading_option(option, [&] { return read_member(path, input_paths(arguments), limits_of(arguments)); });
    if (member) {
        member->side = side;
        request.inputs.push_back(std::move(*member));
    }
    return member.has_value();
}

void add_counts(const Arguments& arguments, Side side, link::CaseRequest& request) {
    const std::string option = fmt::format("{}-count", name_of(side));
    for (const std::string& typed : with_wildcards_expanded(arguments.values(option))) {
        if (typed == "-" || is_there(typed)) {
            request.inputs.push_back({typed, side});
            continue;
        }
        const auto stated = subject_and_value(typed);
        if ((stated.first.empty() || name_in_archive(typed)) && add_member(arguments, option, typed, side, request)) {
            continue;
        }
        if (stated.first.empty()) {
            throw Error(fmt::format("--{}: '{}' is neither TABLE=N nor a file", option, typed),
                        fmt::format("for example: --{} SALES.ORDERS=1200", option));
        }
        const std::int64_t rows = reading_option(option, [&] { return input::parse_count(stated.second); });
        add_stated(
            request,
            stated_fact(arguments, replace_all(option, "-", "_"), normalize_table(stated.first), std::to_string(rows)),
            option);
    }
}

void add_definitions(const Arguments& arguments, Side side, link::CaseRequest& request) {
    const std::string option = fmt::format("{}-ddl", name_of(side));
    for (const std::string& path : with_wildcards_expanded(arguments.values(option))) {
        if (path != "-" && !is_there(path)) {
            if (!add_member(arguments, option, path, side, request)) {
                throw Error(fmt::format("--{}: there is no file {}", option, path),
                            "check the path; name a file inside an archive as lostrow sources does");
            }
            request.options.format_overrides.push_back({request.inputs.back().path, "ddl"});
            continue;
        }
        request.inputs.push_back({path, side});
        if (is_file(path)) {
            request.options.format_overrides.push_back({std::filesystem::path(path).filename().string(), "ddl"});
        }
    }
}

void add_format_overrides(const Arguments& arguments, std::vector<store::FormatOverride>& overrides) {
    std::vector<std::string> names;
    for (const formats::Format& format : formats::all_formats()) {
        names.emplace_back(format.name);
    }
    for (const std::string& typed : arguments.values("input-format")) {
        const auto [glob, name] = subject_and_value(typed);
        overrides.push_back({glob, checked_choice("--input-format", name, names)});
    }
}

bool is_database_file(const std::string& path) {
    constexpr std::string_view signature = "SQLite format 3";
    return read_file(path, signature.size()) == signature;
}

void check_something_to_read(const link::CaseRequest& request) {
    if (!request.case_file.empty()) {
        return;
    }
    if (request.inputs.empty()) {
        throw Error("there is nothing to read",
                    "name files, folders or archives, or - for standard input, or pass --case FILE");
    }
    if (const std::string& path = request.inputs.front().path; request.inputs.size() == 1 && is_database_file(path)) {
        throw Error(path + " is a database, not a log", "if it is a case file, pass it as: --case " + path);
    }
}

} // namespace

std::vector<std::string> input_paths(const Arguments& arguments) {
    return with_wildcards_expanded(arguments.operands());
}

bool names_files(const std::string& typed) {
    return is_there(expand_wildcards(typed).front());
}

std::vector<input::StatedEncoding> stated_encodings(const Arguments& arguments) {
    std::vector<input::StatedEncoding> stated;
    for (const std::string& typed : arguments.values("encoding")) {
        const auto given = subject_and_value(typed);
        stated.push_back(
            {given.first, reading_option("encoding", [&] { return input::parse_code_page(given.second); })});
    }
    return stated;
}

Option format_option() {
    return {.name = "format",
            .value = "FORMAT",
            .help = "How to print the result. The default is text.",
            .choices = choices_of<output::RowFormat>()};
}

OptionGroup case_options() {
    const auto file = [](std::string_view name, std::string_view value, std::string_view help) {
        return Option{.name = name, .value = value, .help = help, .completes = Completes::files, .repeats = true};
    };
    return {"The case",
            {{.name = "case",
              .value = "FILE",
              .help = "The case file. Inputs, stated facts and --rules are added to it first.",
              .completes = Completes::files},
             {.name = "zone",
              .value = "[GLOB=]ZONE",
              .help = "The zone of files that state none. An IANA name such as Europe/Berlin, or an offset. It applies "
                      "to the file of --rows only if GLOB names that.",
              .repeats = true},
             {.name = "date-order",
              .value = "ORDER",
              .help = "How to read a date such as 05/03/2024, where a file cannot decide it.",
              .choices = {"dmy", "mdy", "ymd"}},
             {.name = "skew",
              .value = "DURATION",
              .help = "The source's clock minus the replication server's, zones aside. For example -90s."},
             file("source-count", "T=N|FILE", "Rows counted on the source. FILE is a CSV or a tabanalys report."),
             file("target-count", "T=N|FILE", "Rows counted on the target."),
             file("source-ddl", "FILE",
                  "The source's table definitions. FILE can be inside an archive: pkg.zip/orders.sql."),
             file("target-ddl", "FILE", "The target's table definitions."),
             {.name = "stated-by", .value = "NAME", .help = "Who stated the zones, counts and other facts given here."},
             {.name = "input-format",
              .value = "[GLOB=]NAME",
              .help = "Read files as this format, instead of detecting it. For the names: lostrow help formats.",
              .repeats = true},
             {.name = "encoding",
              .value = "[GLOB=]CODE_PAGE",
              .help = "The code page of files that are not Unicode, such as 1251 or 932. The default is 1252.",
              .repeats = true},
             {.name = "keep-wraps", .help = "Do not join lines that look wrapped, or drop double spacing."},
             {.name = "rules",
              .value = "DIR",
              .help = "Your own rules and message patterns.",
              .completes = Completes::folders,
              .repeats = true},
             {.name = "limit",
              .value = "NAME=VALUE",
              .help = "Move a bound on what one input or query may cost. For the names: lostrow help limits.",
              .repeats = true},
             {.name = "threads",
              .value = "N",
              .help = "How many threads read the inputs. With 1, the rules run on one too. "
                      "The default suits the machine."}}};
}

link::CaseRequest case_settings(const Arguments& arguments) {
    link::CaseRequest request;
    request.case_file = arguments.value("case");
    for (const std::string& path : input_paths(arguments)) {
        if (path.empty()) {
            throw Error("an input's name is empty", "check for a shell variable that is not set");
        }
        request.inputs.push_back({path});
    }
    add_clock_facts(arguments, request);
    for (const Side side : {Side::source, Side::target}) {
        add_counts(arguments, side, request);
        add_definitions(arguments, side, request);
    }
    add_format_overrides(arguments, request.options.format_overrides);
    request.options.encodings = stated_encodings(arguments);
    request.options.keeps_wraps = arguments.has("keep-wraps");
    request.options.limits = limits_of(arguments);
    request.options.threads = static_cast<int>(arguments.integer("threads", 0, most_threads).value_or(0));
    for (const std::string& path : arguments.values("rules")) {
        std::ranges::move(link::read_user_files(path), std::back_inserter(request.user_files));
    }
    return request;
}

link::CaseRequest case_request(const Arguments& arguments) {
    link::CaseRequest request = case_settings(arguments);
    check_something_to_read(request);
    return request;
}

store::Fact stated_fact(const Arguments& arguments, std::string kind, std::string subject, std::string value) {
    return {.kind = std::move(kind),
            .subject = std::move(subject),
            .value = std::move(value),
            .stated_by = arguments.value("stated-by"),
            .stated_at = arguments.has("case") ? time_of_day() : ""};
}

std::string time_of_day() {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return format_utc(std::chrono::duration_cast<std::chrono::microseconds>(now).count());
}

} // namespace lostrow::cli
