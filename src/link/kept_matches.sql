-- Each link empties these, and src/rules/kept_matches.hpp says what then fills them.

-- The query `match` ended within max_steps. `columns` is a JSON array of its names for c0, c1 and so on.
CREATE TABLE kept_match (
    match TEXT NOT NULL UNIQUE, max_steps INTEGER NOT NULL, columns TEXT NOT NULL,
    first_row INTEGER NOT NULL, last_row INTEGER NOT NULL
);

-- With no types declared, each value keeps its own.
CREATE TABLE kept_row (
    c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, c10, c11, c12, c13, c14, c15, c16, c17, c18, c19,
    c20, c21, c22, c23, c24, c25, c26, c27, c28, c29, c30, c31, c32, c33, c34, c35, c36, c37, c38, c39
);
