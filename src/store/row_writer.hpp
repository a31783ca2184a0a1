#pragma once

#include "lostrow/model/change.hpp"
#include "lostrow/model/error.hpp"
#include "lostrow/model/event.hpp"
#include "lostrow/store/database.hpp"
#include "store/batch_insert.hpp"
#include "store/block.hpp"

#include <map>

namespace lostrow::store {

/// Unknown messages of one shape.
struct Template {
    std::int64_t count = 0;
    std::int64_t first_line = 0;
    Severity severity = Severity::none;
    std::string component;
    std::string shape;
    std::string example;
};

/// One file's unknown messages, in a bounded number of groups.
class Templates {
public:
    void add(const Record& record);
    /// `later` is from further on in the file.
    void merge(const Templates& later);
    void clear() { groups_.clear(); }
    const std::map<std::string, Template>& groups() const { return groups_; }

private:
    void add(const std::string& key, const Template& group);

    std::map<std::string, Template> groups_;
};

/// The model's values as rows of the raw tables.
class RowWriter {
public:
    explicit RowWriter(Database& db);

    void change(std::int64_t source_id, const Change& change);
    void setting(std::int64_t source_id, const Setting& setting);
    void problem(std::int64_t source_id, const Problem& problem);
    void templates(std::int64_t source_id, const Templates& templates);
    /// No query sees the latest changes until then.
    void finish_file() { changes_.flush(); }

private:
    BatchInsert changes_;
    Statement setting_;
    Statement problem_;
    Statement template_;
};

} // namespace lostrow::store
