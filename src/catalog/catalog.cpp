#include "lostrow/catalog/catalog.hpp"

#include "catalog/catalog_file.hpp"
#include "catalog/matcher.hpp"
#include "lostrow/model/text.hpp"

#include <algorithm>
#include <atomic>
#include <deque>

namespace lostrow::catalog {
namespace {

/// An event repeats its record's text so that any SQLite client can read it. The whole stays in `records`.
constexpr std::size_t max_event_text = 16'384;

template <class T>
bool holds(const std::vector<T>& all, const T& one) {
    return std::ranges::find(all, one) != all.end();
}

template <class T>
bool intersect(const std::vector<T>& a, const std::vector<T>& b) {
    return std::ranges::find_first_of(a, b) != a.end();
}

void sort_unique(std::vector<std::string>& names) {
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
}

Event event_for(const Record& record, std::string_view kind) {
    return {.line = record.line,
            .time = record.time,
            .kind = std::string(kind),
            .severity = record.severity,
            .component = std::string(record.component),
            .thread = std::string(record.thread),
            .code = std::string(record.code),
            .task = std::string(record.task),
            .text = shorten(record.text, max_event_text)};
}

} // namespace

/// One format's entries, with a matcher for each group of severities and way of capturing, built when first needed.
class FormatEntries {
public:
    void add(const Entry& entry) { entries_.push_back(entry); }

    const std::vector<Entry>& all() const { return entries_; }

    const Matcher& matcher(Severity severity, Captures captures) const {
        // Below info, a known message that makes no event is treated just like an unknown one.
        const bool events_only = severity >= Severity::trace && captures == Captures::for_events;
        // Most entries are for all the levels above trace, and a matcher takes long to build, so those share one.
        const auto group_of = [](Severity one) { return one < Severity::trace ? Severity::info : one; };
        Slot& slot = slots_[static_cast<std::size_t>(group_of(severity)) * 2 + (events_only ? 1 : 0)];
        if (const Matcher* ready = slot.ready.load(std::memory_order_acquire)) {
            return *ready; // call_once costs as much as a match, even when it has nothing to do.
        }
        std::call_once(slot.once, [&] {
            std::vector<Entry> chosen;
            std::ranges::copy_if(entries_, std::back_inserter(chosen), [&](const Entry& entry) {
                return std::ranges::count(entry.message->severities, group_of(severity), group_of) > 0 &&
                       (entry.message->makes_event || !events_only);
            });
            slot.matcher = std::make_unique<Matcher>(chosen);
            slot.ready.store(slot.matcher.get(), std::memory_order_release);
        });
        return *slot.matcher;
    }

private:
    struct Slot {
        std::once_flag once;
        std::unique_ptr<Matcher> matcher;
        std::atomic<const Matcher*> ready = nullptr;
    };

    std::vector<Entry> entries_;
    mutable std::array<Slot, names_of(Severity{}).size() * 2> slots_;
};

struct Catalog::Contents {
    Declarations declared;
    std::deque<Pattern> patterns; ///< One for each message.
    std::map<std::string, FormatEntries, std::less<>> formats;

    explicit Contents(const std::vector<DataFile>& user_files) : declared(read_catalog_files(user_files)) {
        for (const Message& message : declared.messages) {
            const Pattern& pattern = patterns.emplace_back(message.pattern);
            std::ranges::move(pattern.capture_names(), std::back_inserter(declared.attribute_names));
            for (const std::string& format : message.formats) {
                formats[format].add({&message, &pattern});
            }
        }
        sort_unique(declared.kinds);
        sort_unique(declared.attribute_names);
    }
};

Catalog::Catalog(const std::vector<DataFile>& user_files)
    : contents_(user_files.empty() ? nullptr : std::make_unique<Contents>(user_files)) {}

/// The built-in catalog alone is read once for the whole process, and not at all by a command that never asks for it.
const Catalog::Contents& Catalog::contents() const {
    if (contents_) {
        return *contents_;
    }
    static const Contents built_in{std::vector<DataFile>()};
    return built_in;
}

Catalog::Catalog(Catalog&& other) noexcept = default;
Catalog& Catalog::operator=(Catalog&& other) noexcept = default;
Catalog::~Catalog() = default;

Classification Catalog::classify(std::string_view format, const Record& record, Captures captures) const {
    Classification result;
    const auto entries = contents().formats.find(format);
    if (entries == contents().formats.end()) {
        return result;
    }
    const Entry* entry = entries->second.matcher(record.severity, captures).find(record);
    if (entry == nullptr) {
        if (record.severity == Severity::error || record.severity == Severity::warning) {
            result.event = event_for(record, record.severity == Severity::error ? "unknown.error" : "unknown.warning");
            result.event->attrs.text("shape", message_shape(record.text));
        }
        return result;
    }
    result.message = entry->message;
    if (entry->message->makes_event || captures == Captures::always) {
        Event& event = result.event.emplace(event_for(record, entry->message->kind));
        event.recalled = entry->message->recalled;
        event.attrs = entry->message->constants;
        entry->pattern->capture(record.text, event);
    }
    return result;
}

std::optional<std::vector<std::string_view>> Catalog::quiet_prefixes(std::string_view format) const {
    std::vector<std::string_view> prefixes;
    const auto entries = contents().formats.find(format);
    if (entries == contents().formats.end()) {
        return prefixes;
    }
    for (const auto& [message, pattern] : entries->second.all()) {
        if (message->makes_event &&
            (holds(message->severities, Severity::trace) || holds(message->severities, Severity::verbose))) {
            if (pattern->literal_prefix().empty() || !message->code.empty()) {
                return std::nullopt;
            }
            prefixes.emplace_back(pattern->literal_prefix());
        }
    }
    return prefixes;
}

bool Catalog::reads(std::string_view format) const {
    return contents().formats.contains(format);
}

const std::vector<Message>& Catalog::messages() const {
    return contents().declared.messages;
}

const std::vector<SpanKind>& Catalog::spans() const {
    return contents().declared.spans;
}

const std::vector<std::string>& Catalog::kinds() const {
    return contents().declared.kinds;
}

const std::vector<std::string>& Catalog::attribute_names() const {
    return contents().declared.attribute_names;
}

bool Catalog::only_recalled(std::string_view kind) const {
    std::vector<std::string> sought = {std::string(kind)};
    for (const SpanKind& span : spans()) {
        if (span.kind == kind) {
            sought.insert(sought.end(), span.opens.begin(), span.opens.end());
        }
    }
    bool any = false;
    for (const Message& message : messages()) {
        if (holds(sought, message.kind)) {
            if (!message.recalled) {
                return false;
            }
            any = true;
        }
    }
    return any;
}

std::vector<std::string> Catalog::check_samples() const {
    std::vector<std::string> faults;
    const auto place = [](const Message& message) { return message.file + ":" + std::to_string(message.line); };
    for (std::size_t i = 0; i < messages().size(); ++i) {
        const Message& message = messages()[i];
        const Pattern& pattern = contents().patterns[i];
        for (const std::string& sample : message.samples) {
            if (!pattern.matches(sample)) {
                faults.push_back(
                    place(message) + ": " +
                    (pattern.compiled().ok() ? "a sample does not match its pattern" : pattern.compiled().error()));
            }
            for (std::size_t j = 0; j < messages().size(); ++j) {
                // A user's entry may overrule a built-in one, and a fallback yields to all that is tried before it.
                const Message& other = messages()[j];
                const bool competes = j != i && other.code == message.code && !other.pattern.empty() &&
                                      other.from_user == message.from_user &&
                                      (other.fallback ? message.fallback && j < i : other.code.empty() || j < i) &&
                                      intersect(other.formats, message.formats) &&
                                      intersect(other.severities, message.severities);
                if (competes && contents().patterns[j].matches(sample)) {
                    faults.push_back(place(message) + ": a sample also matches " + other.kind + " at " + place(other));
                }
            }
        }
    }
    return faults;
}

} // namespace lostrow::catalog
