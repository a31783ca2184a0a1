#include "lostrow/output/batch.hpp"

#include "lostrow/analysis/investigation.hpp"
#include "lostrow/formats/format.hpp"
#include "lostrow/input/walk.hpp"
#include "lostrow/model/text.hpp"
#include "lostrow/output/writer.hpp"
#include "model/paths.hpp"
#include "output/batch/fingerprint.hpp"
#include "output/report/digest.hpp"
#include "output/report/document.hpp"
#include "output/report/words.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

namespace lostrow::output {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_digest = std::size_t{1} << 16;

std::optional<Digest> digest_in_file(const fs::path& path) {
    const platform::File file = is_file(path) ? platform::open_to_read(path) : nullptr;
    if (!file) {
        return std::nullopt;
    }
    std::string head(longest_digest, '\0');
    head.resize(std::fread(head.data(), 1, head.size(), file.get()));
    // A copy that broke off has its digest, but not its last line.
    constexpr std::string_view last_line = "</html>\n";
    std::string tail(last_line.size(), '\0');
    const bool is_whole = platform::seek(file.get(), -std::ssize(tail), SEEK_END) >= 0 &&
                          std::fread(tail.data(), 1, tail.size(), file.get()) == tail.size() && tail == last_line;
    return is_whole ? report::digest_in(head) : std::nullopt;
}

/// Tells an entry that is simply not ours, such as a screenshot, from one that is broken.
class StrangerCheck final : public input::Visitor {
public:
    void file(input::InputFile& file) override {
        try {
            is_stranger =
                is_stranger && formats::detect_format({file.name(), file.head_bytes(), file.head_text()}) == nullptr;
        } catch (const Error&) {
            is_stranger = false;
        }
    }
    void skipped(const std::string& /*name*/, const std::string& /*reason*/) override {}
    void failed(const Problem& problem) override {
        is_stranger = false;
        first_failure = first_failure.empty() ? problem.message : first_failure;
    }
    void progress(std::int64_t /*done*/, std::int64_t /*total*/) override {}

    bool is_stranger = true;
    std::string first_failure;
};

/// The page stands in for the report, so that an index made from the pages lists the package too.
std::string page_for_unread(const fs::path& package, const ReportOptions& options, const Limits& limits,
                            const std::string& error) {
    StrangerCheck check;
    try {
        input::walk({package.string()}, limits, check);
    } catch (const std::exception&) {
        check.is_stranger = false;
    }
    // The folder that a package was read from is no part of its report.
    const std::string reason =
        replace_all(check.first_failure.empty() ? error : check.first_failure, package.string(), options.case_name);
    const Digest digest{.package = options.case_name,
                        .status = check.is_stranger ? PackageStatus::skipped : PackageStatus::failed,
                        .problem = check.is_stranger ? "it holds no file that lostrow reads" : shorten(reason, 300),
                        .fingerprint = options.fingerprint};
    const std::string remedy = check.is_stranger ? "Ask for the logs themselves." : "Ask for the package again.";
    return report::render_html(
        {.kind = "Replication log analysis",
         .title = options.case_name + " was not read",
         .sections = {{"problem", "Why", {report::paragraph(report::capitalized(digest.problem) + ". " + remedy)}}},
         .digest = report::digest_json(digest)});
}

std::string page_for(const fs::path& package, const BatchOptions& batch, const ReportOptions& options) {
    link::CaseRequest request = batch.request;
    request.inputs = {{.path = package.string()}};
    request.options.threads = batch.jobs > 1 ? 1 : request.options.threads;
    try {
        analysis::Investigation investigation(request);
        return make_report(investigation, analysis::why(investigation, {}), options);
    } catch (const std::exception& failure) {
        return page_for_unread(package, options, request.options.limits, failure.what());
    }
}

IndexEntry report_package(const fs::path& package, const BatchOptions& batch, const std::string& settings) {
    ReportOptions options = batch.report;
    options.format = ReportFormat::html;
    options.case_name = package.filename().string();
    options.command += " " + shell_word(options.case_name);
    options.fingerprint = batch::package_fingerprint(package, settings);
    IndexEntry entry{.report = fs::path("reports") / (options.case_name + ".html")};

    // A failure may have been the machine's, so it is tried again.
    const std::optional<Digest> old = batch.force ? std::nullopt : digest_in_file(batch.out / entry.report);
    entry.was_unchanged = old && old->status != PackageStatus::failed && !old->fingerprint.empty() &&
                          old->fingerprint == options.fingerprint;
    if (entry.was_unchanged) {
        entry.digest = *old;
        return entry;
    }
    const std::string page = page_for(package, batch, options);
    write_whole_file((batch.out / entry.report).string(), page);
    entry.digest = report::digest_in(page).value();
    return entry;
}

bool holds_path(const fs::path& folder, const fs::path& path) {
    std::error_code ignored;
    const fs::path relative =
        platform::real_path(path, ignored).lexically_relative(platform::real_path(folder, ignored));
    return !relative.empty() && *relative.begin() != "..";
}

} // namespace

std::vector<fs::path> packages_in(const fs::path& folder, const fs::path& out) {
    if (holds_path(out, folder) && holds_path(folder, out)) {
        throw Error("the reports cannot go into the folder of packages itself", "give --out another folder");
    }
    std::error_code failure;
    std::vector<fs::path> packages = platform::entries_of(folder, failure);
    std::erase_if(packages, [&](const fs::path& entry) {
        return entry.filename().string().starts_with('.') || holds_path(entry, out);
    });
    if (failure) {
        throw Error("cannot list " + folder.string() + ": " + failure.message(),
                    "name a folder with one package in each entry");
    }
    return packages;
}

std::vector<IndexEntry> report_packages(const std::vector<fs::path>& packages, const BatchOptions& options) {
    if (const std::error_code failure = platform::create_folders(options.out / "reports")) {
        throw Error("cannot create " + options.out.string() + ": " + failure.message(),
                    "give --out a folder that you can write to");
    }
    // A rule that does not load is a usage error, not a fault of every package.
    rules::load_rules(catalog::Catalog(options.request.user_files), options.request.user_files);
    const std::string settings = batch::settings_fingerprint(options);
    std::vector<IndexEntry> entries(packages.size());
    std::atomic<std::size_t> next = 0;
    std::mutex mutex;
    std::size_t done = 0;
    std::exception_ptr failure;
    const auto work = [&] {
        try {
            for (std::size_t i = next++; i < packages.size(); i = next++) {
                entries[i] = report_package(packages[i], options, settings);
                const std::scoped_lock lock(mutex);
                if (options.finished) {
                    options.finished(entries[i], ++done, packages.size());
                }
            }
        } catch (...) {
            const std::scoped_lock lock(mutex);
            failure = std::current_exception();
            next = packages.size();
        }
    };
    {
        std::vector<std::jthread> helpers;
        while (helpers.size() + 1 < std::min(packages.size(), static_cast<std::size_t>(options.jobs))) {
            helpers.emplace_back(work);
        }
        work();
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
    return entries;
}

std::vector<IndexEntry> finished_reports(const fs::path& out, std::vector<fs::path>& strays) {
    std::error_code failure;
    std::vector<IndexEntry> entries;
    for (const fs::path& path : paths_below(out, failure)) {
        const fs::path relative = path.lexically_relative(out);
        if (relative.extension() != ".html" || relative == "index.html") {
            continue;
        }
        if (std::optional<Digest> digest = digest_in_file(path)) {
            entries.push_back({relative, std::move(*digest)});
        } else {
            strays.push_back(path);
        }
    }
    if (failure) {
        throw Error("cannot list " + out.string() + ": " + failure.message(), "name the folder that holds the reports");
    }
    std::ranges::sort(strays);
    return entries;
}

} // namespace lostrow::output
