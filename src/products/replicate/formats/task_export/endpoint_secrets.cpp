#include "products/replicate/formats/task_export/endpoint_secrets.hpp"

#include "lostrow/model/text.hpp"

#include <re2/re2.h>

#include <algorithm>

namespace lostrow::formats::task_export {
namespace {

bool holds_endpoint_settings(std::string_view key) {
    return key == "db_settings" || key == "override_properties" || key == "Endpoint" || key == "Endpoints";
}

/// By its ending: where the endpoint is, what it is called, and how it behaves.
bool is_harmless_setting(std::string_view name) {
    static const RE2 harmless(
        R"((?i).*(?:type|name|names|identifier|arn|status|server|servers|host|hostname|port|instance|brokers?|region)"
        R"(|database|schema|owner|catalog|warehouse|role|bucket|container|folder|directory|path|prefix|suffix|topic)"
        R"(|dsn|driver|provider|mode|method|mechanism|protocol|format|policy|level|version|delimiter|charset|codepage)"
        R"(|encoding|compression|timezone|time|timeout|interval|size|count|task|slot|plugin|acks|user))");
    return RE2::FullMatch(name, harmless);
}

bool is_harmless_value(std::string_view value) {
    static const RE2 switch_or_small_number(R"((?i)|\*+|true|false|yes|no|y|n|on|off|-?\d{1,3})");
    return RE2::FullMatch(trim(value), switch_or_small_number);
}

/// `acks=1;ssl.key=x` is a list of settings, each judged by its own name. Base64 also has `=`, but only at its end.
std::string masked_setting(std::string_view name, std::string_view value) {
    static const RE2 list_name(R"((?i).*(?:properties|attributes|parameters|params|options|config))");
    static const RE2 pair(R"(\s*[A-Za-z][\w. -]{0,60}=(?:[^=].*)?)");
    constexpr std::string_view stars = "********";
    if (is_harmless_value(value) || is_harmless_setting(name)) {
        return std::string(value);
    }
    if (!RE2::FullMatch(name, list_name)) {
        return std::string(stars);
    }
    std::vector<std::string> parts;
    for (const std::string_view part : split(value, ';')) {
        const std::size_t start = RE2::FullMatch(part, pair) ? part.find('=') + 1 : 0;
        const bool is_kept = is_harmless_value(part.substr(start)) ||
                             (start > 0 && is_harmless_setting(trim(part.substr(0, start - 1))));
        parts.emplace_back(is_kept ? part : part.substr(0, start)).append(is_kept ? "" : stars);
    }
    return join(parts, ";");
}

/// Follows the JSON a line at a time, since it may be cut, or have mail around it.
class EndpointMask {
public:
    std::string operator()(std::string_view lines) {
        std::string masked;
        while (!lines.empty()) {
            const std::size_t quote = std::min(lines.find('"'), lines.size());
            follow_brackets(lines.substr(0, quote));
            masked.append(lines.substr(0, quote + 1));
            lines.remove_prefix(std::min(quote + 1, lines.size()));
            const std::string_view inside = lines.substr(0, string_end(lines));
            lines.remove_prefix(inside.size());
            const bool is_closed = lines.starts_with('"');
            const bool is_key = is_closed && trim_left(lines.substr(1)).starts_with(':');
            key_ = is_key ? inside : key_;
            masked.append(is_key || depth_ == 0 ? std::string(inside) : masked_setting(key_, inside));
            masked.append(is_closed ? "\"" : "");
            lines.remove_prefix(is_closed ? 1 : 0);
        }
        return masked;
    }

private:
    static std::size_t string_end(std::string_view text) {
        std::size_t at = 0;
        while (at < text.size() && text[at] != '"' && text[at] != '\n') {
            at += text[at] == '\\' && !text.substr(at + 1).starts_with('\n') ? 2 : 1;
        }
        return std::min(at, text.size());
    }

    void follow_brackets(std::string_view text) {
        for (const char c : text) {
            if ((c == '{' || c == '[') && (depth_ > 0 || holds_endpoint_settings(key_))) {
                ++depth_;
            } else if (c == '}' || c == ']') {
                depth_ = std::max<std::int64_t>(depth_ - 1, 0);
                key_.clear();
            }
        }
    }

    std::string key_;
    std::int64_t depth_ = 0; ///< Of brackets, inside an endpoint's settings.
};

} // namespace

TextMask make_endpoint_mask() {
    return EndpointMask();
}

} // namespace lostrow::formats::task_export
