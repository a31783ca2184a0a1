#include "store/diagnoses.hpp"

#include "catalog/error_signs.hpp"
#include "lostrow/model/text.hpp"

#include <xxhash.h>

#include <array>

namespace lostrow::store {
namespace {

enum class Hashed : std::uint8_t { message, marked_message, json };

std::uint64_t hash_of(Hashed what, std::string_view text) {
    return XXH3_64bits_withSeed(text.data(), text.size(), static_cast<XXH64_hash_t>(what));
}

std::uint64_t hash_of(const catalog::MarkedText& marked) {
    std::uint64_t hash = hash_of(Hashed::marked_message, marked.text);
    for (const catalog::Mark& mark : marked.marks) {
        const std::array place = {reinterpret_cast<std::size_t>(mark.finder), mark.start, mark.code.size()};
        hash = XXH3_64bits_withSeed(place.data(), sizeof place, hash);
    }
    return hash;
}

std::string diagnosis_json(const catalog::ErrorReading& reading) {
    Attributes object;
    object.text("standing", name_of(reading.standing));
    // The codes around an unknown message say nothing of it.
    if (reading.standing == catalog::Standing::unknown || reading.standing == catalog::Standing::unknown_code) {
        return object.to_json();
    }
    const catalog::Diagnosis& root = reading.errors.front();
    Attributes fields;
    for (const auto& [name, value] : root.fields) {
        fields.text(name, value);
    }
    std::vector<std::string> steps;
    steps.reserve(root.next.size());
    for (const catalog::Advice& step : root.next) {
        steps.push_back(Attributes().text("text", step.text).text("kind", name_of(step.kind)).to_json());
    }
    for (const auto& [name, value] : {std::pair<std::string_view, std::string_view>{"cause", root.entry->cause},
                                      {"code", root.code},
                                      {"system", root.entry->system},
                                      {"effect", name_of(root.entry->effect)},
                                      {"role", name_of(root.entry->role)},
                                      {"inferred", root.is_inferred ? name_of(root.sign) : ""},
                                      {"entry", root.entry->place},
                                      {"meaning", root.meaning}}) {
        if (!value.empty()) {
            object.text(name, value);
        }
    }
    return object.json("fields", fields.to_json()).json("next", "[" + join(steps, ",") + "]").to_json();
}

} // namespace

std::shared_ptr<Diagnoses> Diagnoses::by(const std::shared_ptr<const catalog::ErrorCatalog>& errors) {
    static std::mutex mutex;
    static std::shared_ptr<Diagnoses> latest;
    const std::scoped_lock lock(mutex);
    if (!latest || latest->errors_ != errors) {
        latest = std::make_shared<Diagnoses>(errors);
    }
    return latest;
}

std::shared_ptr<const Diagnosed> Diagnoses::recall(std::uint64_t hash) {
    const std::scoped_lock lock(mutex_);
    const auto found = known_.find(hash);
    return found == known_.end() ? nullptr : found->second;
}

std::shared_ptr<const Diagnosed> Diagnoses::remember(std::uint64_t hash,
                                                     const std::shared_ptr<const Diagnosed>& diagnosed) {
    constexpr std::size_t most_bytes = std::size_t{16} << 20;
    constexpr std::size_t bytes_of_an_entry = 56;
    const std::scoped_lock lock(mutex_);
    if (bytes_ > most_bytes) {
        known_.clear();
        bytes_ = 0;
    }
    const auto [first, is_new] = known_.try_emplace(hash_of(Hashed::json, diagnosed->json), diagnosed);
    bytes_ += bytes_of_an_entry + (is_new ? 2 * bytes_of_an_entry + diagnosed->json.size() : 0);
    return known_[hash] = first->second;
}

std::shared_ptr<const Diagnosed> Diagnoses::of(std::string_view message) {
    const std::uint64_t hash = hash_of(Hashed::message, message);
    if (std::shared_ptr<const Diagnosed> known = recall(hash)) {
        return known;
    }
    const catalog::MarkedText marked = errors_->mark(message);
    const std::uint64_t marked_hash = hash_of(marked);
    std::shared_ptr<const Diagnosed> diagnosed = recall(marked_hash);
    if (!diagnosed) {
        const catalog::ErrorReading reading = errors_->read(marked);
        diagnosed =
            remember(marked_hash, std::make_shared<Diagnosed>(Diagnosed{reading.standing, diagnosis_json(reading)}));
    }
    return remember(hash, diagnosed);
}

} // namespace lostrow::store
