#include "rules/diagnosis.hpp"

#include "lostrow/model/text.hpp"

#include <nlohmann/json.hpp>

namespace lostrow::rules {

MatchDiagnosis read_diagnosis(std::string_view json) {
    MatchDiagnosis result;
    const nlohmann::json object = json.empty() ? nlohmann::json() : nlohmann::json::parse(json, nullptr, false);
    if (!object.is_object()) {
        return result;
    }
    try {
        if (object.contains("seq")) {
            result.seq = object.at("seq").get<std::int64_t>();
        }
        if (!object.contains("entry")) {
            return result;
        }
        result.cause = object.value("cause", "");
        result.code = object.value("code", "");
        result.meaning = object.value("meaning", "");
        result.inferred_from = from_name<catalog::Sign>(object.value("inferred", ""));
        result.fields = object.value("fields", result.fields);
        for (const nlohmann::json& step : object.at("next")) {
            result.next.push_back(
                {step.value("text", ""), from_name<StepKind>(step.value("kind", "")).value_or(StepKind::check)});
        }
    } catch (const nlohmann::json::exception&) {
        return {};
    }
    return result;
}

void CauseReader::read(std::string_view json) {
    constexpr std::size_t most_remembered = 1000;
    constexpr std::string_view opening = R"({"seq":)";
    const std::size_t comma = json.starts_with(opening) ? json.find(',') : std::string_view::npos;
    const auto seq =
        comma == std::string_view::npos ? std::nullopt : parse_integer(json.substr(0, comma).substr(opening.size()));
    const std::string_view rest = seq ? json.substr(comma) : json;
    auto& causes = seq ? causes_after_seq_ : causes_;
    if (const auto known = causes.find(rest); known != causes.end()) {
        cause_ = known->second;
        seq_ = seq;
        return;
    }
    MatchDiagnosis whole = read_diagnosis(json);
    cause_ = std::move(whole.cause);
    seq_ = whole.seq;
    if (seq_ == seq && causes.size() < most_remembered) {
        causes.emplace(rest, cause_);
    }
}

} // namespace lostrow::rules
