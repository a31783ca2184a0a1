#include "store/error_functions.hpp"

#include "catalog/pattern.hpp"
#include "lostrow/model/text.hpp"
#include "store/diagnoses.hpp"
#include "store/sql_values.hpp"

#include <unordered_map>

namespace lostrow::store {
namespace {

struct DefectOfVersion {
    std::string json;
    std::unique_ptr<RE2> sign;
};

/// It has the keys of a diagnosis, so that a rule can hand it over as one.
std::string defect_json(const catalog::Defect& defect) {
    const auto step = [](const std::string& text) { return Attributes().text("text", text).to_json(); };
    return Attributes()
        .text("id", defect.id)
        .text("brand", defect.brand)
        .text("source", defect.source)
        .text("target", defect.target)
        .text("sign", defect.sign)
        .text("effect", name_of(defect.effect))
        .text("entry", defect.place)
        .text("meaning", defect.meaning)
        .json("next", "[" + step(defect.remedy) + "," + step("Read the vendor's note: " + defect.address) + "]")
        .to_json();
}

/// One connection's.
class Diagnoser {
public:
    explicit Diagnoser(Database::Native& connection) : connection_(connection) {}

    const catalog::ErrorCatalog& errors() {
        if (!errors_) {
            errors_ = errors_of(*connection_.owner);
        }
        return *errors_;
    }

    std::shared_ptr<const Diagnosed> of(std::string_view message) {
        if (!diagnoses_) {
            errors();
            diagnoses_ = Diagnoses::by(errors_);
        }
        return diagnoses_->of(message);
    }

    const std::vector<DefectOfVersion>& defects_of(std::string_view product, std::string_view version) {
        const auto [held, is_new] = defects_.try_emplace(std::string(product).append(" ").append(version));
        for (std::size_t i = 0; is_new && i < errors().defects().size(); ++i) {
            if (const catalog::Defect& one = errors().defects()[i]; one.product == product && one.affects(version)) {
                held->second.push_back(
                    {defect_json(one),
                     one.sign.empty() ? nullptr : std::make_unique<RE2>(one.sign, catalog::pattern_options())});
            }
        }
        return held->second;
    }

private:
    Database::Native& connection_;
    std::shared_ptr<const catalog::ErrorCatalog> errors_;
    std::shared_ptr<Diagnoses> diagnoses_;
    std::unordered_map<std::string, std::vector<DefectOfVersion>> defects_;
};

using SharedDiagnoser = std::shared_ptr<Diagnoser>;

/// No exception crosses SQLite's frames.
template <class Body>
void with_diagnoser(sqlite3_context* context, const Body& body) {
    try {
        body(**static_cast<SharedDiagnoser*>(sqlite3_user_data(context)));
    } catch (const std::exception& error) {
        sqlite3_result_error(context, error.what(), -1);
    }
}

void diagnose_one(sqlite3_context* context, int /*count*/, sqlite3_value** arguments) {
    if (sqlite3_value_type(arguments[0]) != SQLITE_NULL) {
        with_diagnoser(context, [&](Diagnoser& all) { result_text(context, all.of(text_of(arguments[0]))->json); });
    }
}

struct RootSoFar {
    std::shared_ptr<const Diagnosed> line;
    std::int64_t seq = 0;
};

RootSoFar** root_so_far(sqlite3_context* context) {
    return static_cast<RootSoFar**>(sqlite3_aggregate_context(context, sizeof(RootSoFar*)));
}

void diagnose_step(sqlite3_context* context, int /*count*/, sqlite3_value** arguments) {
    RootSoFar** held = root_so_far(context);
    if (held == nullptr || sqlite3_value_type(arguments[0]) == SQLITE_NULL) {
        return;
    }
    with_diagnoser(context, [&](Diagnoser& all) {
        const std::int64_t seq = sqlite3_value_int64(arguments[1]);
        if (*held != nullptr && (*held)->line->standing == catalog::Standing::has_cause && (*held)->seq <= seq) {
            return;
        }
        const std::shared_ptr<const Diagnosed> line = all.of(text_of(arguments[0]));
        if (*held == nullptr) {
            *held = std::make_unique<RootSoFar>(RootSoFar{line, seq}).release();
        } else if (std::pair(line->standing, seq) < std::pair((*held)->line->standing, (*held)->seq)) {
            **held = {line, seq};
        }
    });
}

void diagnose_end(sqlite3_context* context) {
    RootSoFar** held = root_so_far(context);
    if (const std::unique_ptr<RootSoFar> root(held == nullptr ? nullptr : *held); root) {
        with_diagnoser(context, [&](Diagnoser& /*all*/) {
            result_text(context, "{\"seq\":" + std::to_string(root->seq) + "," + root->line->json.substr(1));
        });
    }
}

void defects_of_version(sqlite3_context* context, int count, sqlite3_value** arguments) {
    with_diagnoser(context, [&](Diagnoser& all) {
        std::vector<std::string> objects;
        for (const DefectOfVersion& defect : all.defects_of(text_of(arguments[0]), text_of(arguments[1]))) {
            if (count == 2 || (defect.sign && RE2::PartialMatch(text_of(arguments[2]), *defect.sign))) {
                objects.push_back(defect.json);
            }
        }
        result_text(context, "[" + join(objects, ",") + "]");
    });
}

} // namespace

std::shared_ptr<const catalog::ErrorCatalog> errors_of(Database& db) {
    std::vector<catalog::DataFile> files;
    if (db.integer("SELECT 1 FROM sqlite_master WHERE name = 'user_file'")) {
        for (Statement row = db.query("SELECT name, text FROM user_file ORDER BY name"); row.step();) {
            files.push_back({row.string("name"), row.string("text")});
        }
    }
    return catalog::ErrorCatalog::with(files);
}

void register_error_functions(Database::Native& connection) {
    using Call = void (*)(sqlite3_context*, int, sqlite3_value**);
    const SharedDiagnoser shared = std::make_shared<Diagnoser>(connection);
    const auto add = [&](const char* name, int arguments, Call call, Call step, void (*end)(sqlite3_context*)) {
        sqlite3_create_function_v2(connection.handle, name, arguments,
                                   SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS,
                                   std::make_unique<SharedDiagnoser>(shared).release(), call, step, end,
                                   [](void* held) { delete static_cast<SharedDiagnoser*>(held); });
    };
    add("diagnose", 1, diagnose_one, nullptr, nullptr);
    add("diagnose", 2, nullptr, diagnose_step, diagnose_end);
    add("defects_of", 2, defects_of_version, nullptr, nullptr);
    add("defects_of", 3, defects_of_version, nullptr, nullptr);
}

} // namespace lostrow::store
