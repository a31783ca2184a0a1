#pragma once

#include "lostrow/catalog/catalog.hpp"

#include <functional>
#include <map>
#include <unordered_map>

namespace lostrow::link {

/// Pairs events into spans in one pass. Events must come in order.
class SpanTracker {
public:
    struct Sighting {
        std::int64_t seq = 0;
        std::int64_t lane = 0;
        std::string_view product;
        std::string_view kind;
        std::string_view table;
        std::string_view thread;
        std::function<std::string(const std::string& name)> attribute;
    };

    struct Span {
        std::string_view kind;
        std::int64_t seq = 0;
        std::optional<std::int64_t> end_seq;
        std::string_view ending;
        std::string key; ///< Its parts, joined by '/'.
        std::string table;
        std::int64_t repeats = 1;
    };

    SpanTracker(const std::vector<catalog::SpanKind>& kinds, std::function<void(const Span&)> emit);

    /// Returns the table that an open span lends to this event, until the next call; empty if none does.
    std::string_view see(const Sighting& event);
    /// Emits the spans that are still open.
    void finish();

private:
    enum class Role : std::uint8_t { breaks, closes, opens, borrows }; ///< In the order that they take effect.
    using Key = std::vector<std::string>;                              ///< An empty part is unknown.
    using Held = std::map<Key, Span>;

    /// The open spans of one kind in one lane.
    struct OpenSpans {
        Held whole;
        Held partial;
        std::map<std::string, Key, std::less<>> latest; ///< By thread.
    };

    /// Valid until the next call.
    const Key& key_of(const catalog::SpanKind& kind, const Sighting& event, Role role);
    void open(const catalog::SpanKind& kind, OpenSpans& spans, const Key& key, const Sighting& event);
    void end(OpenSpans& spans, const Key& key, std::int64_t seq, std::string_view ending);
    void close(Held& held, Held::iterator span, std::int64_t seq, std::string_view ending);
    void emit(const Key& key, Span& span);
    void borrow_table(const OpenSpans& spans, const Sighting& event);

    const std::vector<catalog::SpanKind>& kinds_;
    std::function<void(const Span&)> emit_;
    std::unordered_map<std::string_view, std::vector<std::pair<Role, std::size_t>>> roles_; ///< By event kind.
    std::map<std::pair<std::size_t, std::int64_t>, OpenSpans> open_;
    std::optional<std::string> lent_;
    Key key_; ///< This and the next two are kept only for their memory.
    Key bound_;
    Held::node_type spare_;
};

} // namespace lostrow::link
