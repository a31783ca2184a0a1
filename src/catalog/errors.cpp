#include "catalog/errors.hpp"

#include "catalog/error_index.hpp"
#include "lostrow/model/error.hpp"
#include "lostrow/model/text.hpp"

#include <algorithm>
#include <tuple>

namespace lostrow::catalog {
namespace {

Standing standing_of(const Candidate& one) {
    const ErrorEntry& entry = *one.entry;
    if (entry.role == ErrorRole::general) {
        return Standing::unknown;
    }
    if (entry.role == ErrorRole::wrapper) {
        return entry.cause.empty() ? Standing::wrapper : Standing::wrapper_with_cause;
    }
    if (entry.effect == ErrorEffect::none) {
        return Standing::harmless;
    }
    if (entry.cause.empty()) {
        return Standing::known;
    }
    return one.sign == Sign::sqlstate_class || entry.role == ErrorRole::loose ? Standing::has_class
                                                                              : Standing::has_cause;
}

/// Within a message, an error that is known to be harmless says more than the codes that it is wrapped in.
int tier_in_message(const Candidate& one) {
    constexpr std::array order = {
        Standing::has_cause,          Standing::known,   Standing::harmless, Standing::has_class,
        Standing::wrapper_with_cause, Standing::wrapper, Standing::unknown};
    const bool is_only_a_class = one.sign == Sign::sqlstate_class && one.entry->role == ErrorRole::reason;
    return static_cast<int>(std::ranges::find(order, is_only_a_class ? Standing::has_class : standing_of(one)) -
                            order.begin());
}

/// A database's code lies inside a product's, unless the product's entry is for this very combination.
int depth_of(const Candidate& one) {
    if (one.entry->role == ErrorRole::loose) {
        return 3 + static_cast<int>(Sign::sqlstate_class);
    }
    if (one.sign != Sign::code) {
        return 2 + static_cast<int>(one.sign);
    }
    if (one.entry->product.empty()) {
        return 1;
    }
    return one.entry->when.empty() ? 2 : 0;
}

/// Plain words inside a known message are that message's.
void drop_overlapped_loose_words(std::vector<Candidate>& all) {
    const std::vector<Candidate> found = all;
    std::erase_if(all, [&](const Candidate& one) {
        return one.entry->role == ErrorRole::loose && std::ranges::any_of(found, [&](const Candidate& other) {
                   return other.entry->role != ErrorRole::loose && !other.entry->cause.empty() &&
                          one.start < other.end && other.start < one.end;
               });
    });
}

void put_root_first(std::vector<Candidate>& all) {
    std::ranges::stable_sort(all, {}, [](const Candidate& one) {
        return std::tuple(!one.entry->from_user, tier_in_message(one), one.is_foreign, depth_of(one), ~one.letters,
                          one.start);
    });
}

/// A product's messages are known by their wording, and some databases have no code but the SQLSTATE.
bool is_inference(const Candidate& one) {
    const ErrorEntry& entry = *one.entry;
    switch (one.sign) {
    case Sign::code: return false;
    case Sign::wording: return entry.product.empty() && !entry.from_user;
    case Sign::sqlstate: return one.is_foreign || std::ranges::find(entry.codes, one.code) == entry.codes.end();
    default: return true;
    }
}

/// A console joins a cascade with semicolons, and the one part that is no wrapper is then the reason.
bool has_unexplained_part(const MarkedText& message, const std::vector<Candidate>& all) {
    const std::string_view text = message.text;
    std::vector<std::size_t> bounds = {0};
    for (std::size_t at = text.find("; "); at != std::string_view::npos; at = text.find("; ", at + 1)) {
        if (at + 2 < text.size() && !message.quoted[at] && to_lower(text[at + 2]) != text[at + 2]) {
            bounds.push_back(at);
        }
    }
    bounds.push_back(text.size());
    const auto is_unexplained = [&](std::size_t from, std::size_t to) {
        return std::ranges::none_of(all, [&](const Candidate& one) {
            return one.entry->role == ErrorRole::wrapper && one.start >= from && one.start < to;
        });
    };
    return std::ranges::adjacent_find(bounds, is_unexplained) != bounds.end();
}

/// A line that begins with white space continues the message above it.
std::vector<std::string_view> messages_in(std::string_view paste) {
    std::vector<std::string_view> messages;
    const bool is_all_indented = paste.starts_with(' ') || paste.starts_with('\t');
    for (std::string_view rest = paste; !rest.empty();) {
        const std::string_view line = take_line(rest);
        if (!messages.empty() && !is_all_indented && !line.empty() && is_space(line.front())) {
            messages.back() = {messages.back().begin(), line.end()};
        } else if (!trim(line).empty()) {
            messages.push_back(line);
        }
    }
    return messages;
}

ErrorDeclarations declarations_with(const std::vector<DataFile>& user_files) {
    ErrorDeclarations all;
    for (const DataFile& file : user_files) {
        read_error_file(TomlFields(file), ErrorFile::users, all);
    }
    read_built_in_error_files(ErrorFile::built_in, all);
    return all;
}

} // namespace

struct ErrorCatalog::Contents {
    ErrorDeclarations declared;
    Marker marker{declared.finders};
    ErrorIndex index{declared};

    explicit Contents(const std::vector<DataFile>& user_files) : declared(declarations_with(user_files)) {}

    Diagnosis diagnosis(const Candidate& one, std::string_view text) const {
        Diagnosis result{.entry = one.entry,
                         .sign = one.sign,
                         .is_inferred = is_inference(one),
                         .code = one.code,
                         .fields = index.fields(*one.entry, text)};
        result.meaning = with_fields(one.entry->meaning, result.fields);
        for (const Advice& step : one.entry->next) {
            result.next.push_back({with_fields(step.text, result.fields), step.kind});
        }
        return result;
    }
};

std::string_view ErrorReading::cause() const {
    return errors.empty() || standing == Standing::unknown_code ? std::string_view() : errors.front().entry->cause;
}

std::shared_ptr<const ErrorCatalog> ErrorCatalog::with(const std::vector<DataFile>& user_files) {
    if (std::ranges::any_of(user_files, [](const DataFile& file) { return describes_errors(TomlFields(file)); })) {
        return std::make_shared<const ErrorCatalog>(user_files);
    }
    static const auto built_in = std::make_shared<const ErrorCatalog>(std::vector<DataFile>());
    return built_in;
}

ErrorCatalog::ErrorCatalog(const std::vector<DataFile>& user_files)
    : contents_(std::make_unique<const Contents>(user_files)) {}

ErrorCatalog::~ErrorCatalog() = default;

ErrorReading ErrorCatalog::read(std::string_view message) const {
    return read(mark(message));
}

MarkedText ErrorCatalog::mark(std::string_view message) const {
    return contents_->marker.mark(message);
}

ErrorReading ErrorCatalog::read(const MarkedText& marked) const {
    Candidates found = contents_->index.in(marked);
    drop_overlapped_loose_words(found.all);
    put_root_first(found.all);
    ErrorReading reading;
    std::vector<Candidate> kept;
    for (const Candidate& one : found.all) {
        const auto covers = [&](const Candidate& better) {
            return better.entry == one.entry || is_inference(one) || one.sign == Sign::sqlstate ||
                   (one.start < better.end && better.start < one.end);
        };
        if (std::ranges::none_of(kept, covers)) {
            kept.push_back(one);
            reading.errors.push_back(contents_->diagnosis(one, marked.text));
        }
    }
    reading.standing = kept.empty() ? Standing::unknown : standing_of(kept.front());
    if (reading.standing == Standing::wrapper && has_unexplained_part(marked, found.all)) {
        reading.standing = Standing::unknown;
    }
    if (found.has_unknown_code && reading.standing > Standing::unknown_code && !reading.is_harmless()) {
        reading.standing = Standing::unknown_code;
    }
    return reading;
}

std::vector<Diagnosis> ErrorCatalog::explain(std::string_view text) const {
    std::vector<Diagnosis> all;
    static const RE2 bare(R"(\s*(?i:sqlstate:? *|sqlcode[:=]? *|error )?\[?([A-Za-z]{0,6}[- ]?[\w-]+)\]?[:.]?\s*)");
    if (std::string code; RE2::FullMatch(text, bare, &code)) {
        for (const Candidate& one : contents_->index.for_bare_code(code)) {
            all.push_back(contents_->diagnosis(one, {}));
        }
        if (!all.empty()) {
            return all;
        }
    }
    std::vector<std::pair<Standing, Diagnosis>> ranked;
    const auto add = [&](ErrorReading reading) {
        for (Diagnosis& error : reading.errors) {
            const Standing own = standing_of({.entry = error.entry, .sign = error.sign});
            const auto same = [&](const auto& held) { return held.second.entry == error.entry; };
            if (std::ranges::none_of(ranked, same)) {
                ranked.emplace_back(own, std::move(error));
            }
        }
    };
    const std::vector<std::string_view> messages = messages_in(text);
    for (const std::string_view message : messages) {
        add(read(message));
    }
    // A mail or a terminal may have wrapped one message over several lines.
    const auto has_cause = [](const auto& held) { return held.first == Standing::has_cause; };
    if (messages.size() > 1 && std::ranges::none_of(ranked, has_cause)) {
        add(read(text));
    }
    std::ranges::stable_sort(ranked, {}, [](const auto& held) {
        return std::pair(held.second.entry->role == ErrorRole::general, held.first);
    });
    for (auto& [standing, error] : ranked) {
        all.push_back(std::move(error));
    }
    return all;
}

const std::vector<ErrorEntry>& ErrorCatalog::entries() const {
    return contents_->declared.entries;
}

const std::vector<Defect>& ErrorCatalog::defects() const {
    return contents_->declared.defects;
}

std::vector<std::string> ErrorCatalog::check_samples() const {
    std::vector<std::string> faults;
    try {
        ErrorDeclarations checked;
        read_built_in_error_files(ErrorFile::built_in_checked, checked);
    } catch (const Error& error) {
        faults.push_back(error.problem().file + ":" + std::to_string(error.problem().line) + ": " + error.what());
    }
    for (const ErrorEntry& entry : entries()) {
        for (const std::string& sample : entry.samples) {
            const ErrorReading reading = read(sample);
            const ErrorEntry* winner = reading.errors.empty() ? nullptr : reading.errors.front().entry;
            if (winner == nullptr) {
                faults.push_back(entry.place + ": a sample has no sign of its error");
            } else if (winner != &entry && winner->from_user == entry.from_user) {
                faults.push_back(entry.place + ": a sample is won by the error at " + winner->place);
            }
        }
    }
    return faults;
}

std::string_view inference_note(Sign sign) {
    switch (sign) {
    case Sign::wording: return "The cause is inferred from the error's wording, not from a code.";
    case Sign::sqlstate: return "The cause is inferred from the error's SQLSTATE, not from the database's own code.";
    default: return "The cause is inferred from the class of the error's SQLSTATE alone.";
    }
}

} // namespace lostrow::catalog
