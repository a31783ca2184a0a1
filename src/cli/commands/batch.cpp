#include "lostrow/output/batch.hpp"

#include "cli/invocation.hpp"
#include "cli/report_options.hpp"
#include "cli/shared_options.hpp"
#include "lostrow/model/text.hpp"
#include "lostrow/output/progress.hpp"
#include "model/paths.hpp"

#include <algorithm>
#include <thread>

namespace lostrow::cli {
namespace {

constexpr std::int64_t most_batch_jobs = 256;
/// Each job holds one ingest's memory.
constexpr unsigned most_default_jobs = 4;

/// These describe one package, and would be lent to all the others.
constexpr std::array<std::string_view, 5> one_package_options = {"case", "source-count", "target-count", "source-ddl",
                                                                 "target-ddl"};

output::BatchOptions batch_options(const Arguments& arguments) {
    for (const std::string_view option : one_package_options) {
        if (arguments.has(option)) {
            throw Error("--" + std::string(option) + " describes one package, and batch would apply it to all",
                        "run lostrow report on that package");
        }
    }
    if (arguments.value("out").empty()) {
        throw Error("batch needs a folder for the reports", "pass --out DIR");
    }
    const unsigned cores = std::clamp(std::thread::hardware_concurrency(), 1U, most_default_jobs);
    return {.out = arguments.value("out"),
            .jobs = static_cast<int>(arguments.integer("jobs", 1, most_batch_jobs).value_or(cores)),
            .force = arguments.has("force"),
            .request = case_settings(arguments),
            .report = report_options(arguments, output::ReportFormat::html)};
}

std::string progress_line(const output::IndexEntry& entry, std::size_t done, std::size_t total) {
    const output::Digest& digest = entry.digest;
    std::string state = digest.top_id.empty() ? "nothing found" : digest.top_finding + " (" + digest.certainty + ")";
    if (digest.status != output::PackageStatus::read) {
        state = std::string(name_of(digest.status)) + ": " + digest.problem;
    }
    return "[" + std::to_string(done) + "/" + std::to_string(total) + "] " + digest.package + ": " +
           (entry.was_unchanged ? "unchanged; " : "") + state;
}

std::vector<std::filesystem::path> batch_packages(const std::string& path, const output::BatchOptions& options,
                                                  bool is_one) {
    if (!is_one) {
        std::vector<std::filesystem::path> packages = output::packages_in(path, options.out);
        if (packages.empty()) {
            throw Error(path + " holds no package", "each file, folder or archive in it is one package");
        }
        return packages;
    }
    if (!is_there(path)) {
        throw Error("there is no package " + path, "check the path");
    }
    return {platform::full_path(path)};
}

void run_batch(Invocation& call) {
    const std::string path = call.arguments.take_operand("DIR");
    call.arguments.refuse_more_operands();
    output::BatchOptions options = batch_options(call.arguments);
    const bool is_one = call.arguments.has("one");
    const std::vector<std::filesystem::path> packages = batch_packages(path, options, is_one);

    output::ProgressBar bar("Packages", output::ProgressBar::Unit::items);
    options.finished = [&](const output::IndexEntry& entry, std::size_t done, std::size_t total) {
        bar.erase();
        call.note(progress_line(entry, done, total));
        bar.update(static_cast<std::int64_t>(done), static_cast<std::int64_t>(total));
    };
    const std::vector<output::IndexEntry> entries = output::report_packages(packages, options);
    bar.erase();
    if (std::ranges::any_of(entries, &output::Digest::is_incomplete, &output::IndexEntry::digest)) {
        call.set_status(ExitStatus::incomplete);
    }
    if (is_one) {
        return;
    }
    output::write_index(options.out, entries);
    call.note("Wrote " + (options.out / "index.html").string() + " and index.csv for " +
              counted(std::ssize(entries), "package") + ".");
    if (std::ranges::all_of(entries, [](const output::IndexEntry& entry) {
            return entry.digest.status == output::PackageStatus::skipped;
        })) {
        throw Error("no entry of " + path + " holds a file that lostrow reads",
                    "lostrow help formats lists what it reads");
    }
}

Command batch_command() {
    return {
        .name = "batch",
        .order = 130,
        .summary = "Triage a folder of packages",
        .operands = "DIR --out DIR",
        .description =
            "Surveys each entry of DIR as a case of its own, and writes reports/NAME.html for each. index.html and "
            "index.csv give each one's product, period, top finding and what is still needed, and the findings that "
            "recur. A package that has not changed since the last run is passed over. A broken one is listed, the "
            "rest go on, and the exit status is 3.\n\n"
            "--zone, --date-order and --skew apply to every package. --case, counts and table definitions are refused.",
        .examples = {{"Triage the inbox", "lostrow batch inbox --out triage --for engineering"},
                     {"Do one package of a backlog that is shared among machines",
                      "lostrow batch --one inbox/48211.zip --out triage"}},
        .options =
            {{.name = "out",
              .value = "DIR",
              .help = "Where the reports and the index go.",
              .completes = Completes::folders},
             {.name = "jobs",
              .value = "N",
              .help = "How many packages to read at once. The default is one for each core, up to 4.",
              .letter = 'j'},
             {.name = "force", .help = "Read unchanged packages again too."},
             {.name = "one",
              .help = "Take DIR itself as the only package, and write no index. lostrow index writes that afterwards."},
             audience_option(),
             long_form_option(),
             reveal_option()},
        .groups = {case_options()},
        .run = run_batch};
}

const Registration batch_registration{batch_command};

} // namespace
} // namespace lostrow::cli
