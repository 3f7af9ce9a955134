package io.serac.plan;

/** How a scan's rows are joined with a dimension. */
public enum LookupKind {
    /** Once for each match. */
    INNER,
    /** Once for each match, and once with nulls if there is none. */
    LEFT,
    /** Once if there is a match. It adds no columns. */
    SEMI
}
