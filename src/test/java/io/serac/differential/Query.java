package io.serac.differential;

/** @param ordered whether the rows have one right order */
record Query(Sql sql, boolean ordered) {
    Query with(Sql smaller) {
        return new Query(smaller, ordered);
    }
}
