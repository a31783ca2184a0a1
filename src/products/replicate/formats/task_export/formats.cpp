#include "lostrow/formats/line_parser.hpp"
#include "lostrow/model/text.hpp"
#include "products/replicate/formats/task_export/endpoint_secrets.hpp"
#include "products/replicate/formats/task_export/task_settings.hpp"

namespace lostrow::formats::task_export {
namespace {

/// Stores each line as it comes, and reads the settings at the end, since endpoints follow the tasks that use them.
///   // Host name: repl01.example.com, Time: 2025-03-17 06:41:10.120455
///   { "name": "ORD_SF", "cmd.replication_definition": { "tasks": [ ...
class TaskExportParser final : public LineParser {
public:
    explicit TaskExportParser(const ParseOptions& options) : LineParser(options.limits), limits_(options.limits) {}

private:
    void line(std::string_view text, std::int64_t number, RecordSink& sink) override {
        const std::string_view bare = trim(text);
        if (between_documents_ && !bare.empty() && !contains("{}[]\",/", bare.substr(0, 1))) { // Mail around it.
            emit_unparsed(text, number, sink);
            document_.append(too_large_ ? "" : "\n");
            return;
        }
        if (!bare.empty() && !bare.starts_with("//")) {
            between_documents_ = bare.ends_with('}') || bare.ends_with(']');
        }
        if (text.find_first_not_of(" \t\r{}[],") == std::string_view::npos) {
            emit_filler(text, number, sink);
        } else {
            sink.record({.line = number, .text = trim(text), .raw = text});
        }
        if (number == 1) {
            note_export_time(text, sink);
        }
        if (!too_large_) {
            document_.append(trim(text)).append(1, '\n');
            too_large_ = std::ssize(document_) > limits_.record_bytes;
        }
    }

    void end(RecordSink& sink) override {
        if (too_large_) {
            throw Error("the JSON is longer than " + counted(limits_.record_bytes, "byte") +
                            ", so none of its settings were read",
                        "export only the task in question, or raise --limit record-bytes=N");
        }
        std::vector<std::string> tasks;
        for (const Node& root : parse_json(document_, limits_.json_depth)) {
            const std::vector<std::string> more = root["cmd.replication_definition"]
                                                      ? read_replicate_export(root, sink)
                                                      : read_dms_document(root, limits_, sink);
            tasks.insert(tasks.end(), more.begin(), more.end());
        }
        if (tasks.empty()) {
            sink.problem({.message = "the file defines no task", .help = "export the task itself", .line = 1});
        }
        sink.describe(
            {.task = tasks.size() == 1 ? tasks.front() : "", .attrs = Attributes().number("tasks", std::ssize(tasks))});
    }

    static void note_export_time(std::string_view comment, RecordSink& sink) {
        constexpr std::string_view label = "Time: ";
        const std::size_t at = comment.find(label);
        if (comment.starts_with("//") && at != std::string_view::npos) {
            if (const auto time = parse_iso_time(trim(comment.substr(at + label.size())))) {
                sink.describe({.attrs = Attributes().text("exported", format_time(time->local))});
            }
        }
    }

    Limits limits_;
    std::string document_;
    bool between_documents_ = true; ///< Or just after a closing bracket, where no JSON line starts with a word.
    bool too_large_ = false;
};

/// JSON, perhaps after a comment, the command that printed it or a few lines of mail. A log that quotes the same keys
/// is not.
bool starts_as_json(std::string_view text) {
    for (int skipped = 0; skipped < 20; ++skipped) {
        text = trim_left(text);
        if (text.starts_with('{') || (text.starts_with('[') && trim_left(text.substr(1)).starts_with('{'))) {
            return true;
        }
        const std::string_view first = text.substr(0, text.find('\n'));
        if (contains(first, "]I:") || contains(first, "]T:") || contains(first, "]V:")) {
            return false;
        }
        text.remove_prefix(first.size());
    }
    return false;
}

int detect_task_export(const Sample& sample) {
    const auto has = [&](std::string_view key) { return contains(sample.text, "\"" + std::string(key) + "\""); };
    if (!starts_as_json(sample.text)) {
        return score::no;
    }
    const bool is_replicate = has("cmd.replication_definition");
    const bool is_mapping = has("rule-type") && has("object-locator");
    const bool is_settings = has("TargetMetadata") || has("FullLoadSettings") || has("ApplyErrorUpdatePolicy");
    const bool is_description = (has("MigrationType") && (has("TableMappings") || has("ReplicationTaskArn"))) ||
                                (has("ReplicationType") && (has("TableMappings") || has("ReplicationSettings")));
    return is_replicate || is_mapping || is_settings || is_description ? score::certain : score::no;
}

std::unique_ptr<Parser> make_task_export_parser(const ParseOptions& options) {
    return std::make_unique<TaskExportParser>(options);
}

/// JSON that is laid out indents each line but the outermost; a break inside a string leaves no such line.
bool starts_json_line(std::string_view text) {
    const std::string_view token = trim(text);
    return (is_space(text.front()) && token.find_first_of("\"{}[]") == 0 && !text.starts_with(" \"")) || token == "{" ||
           token == "}" || text.starts_with("{\"") || text.starts_with("//");
}

} // namespace

std::vector<Format> formats() {
    return {{.name = "replicate_task",
             .product = "replicate",
             .detect = detect_task_export,
             .make_parser = make_task_export_parser,
             .lines = {starts_json_line},
             .make_mask = make_endpoint_mask}};
}

} // namespace lostrow::formats::task_export
