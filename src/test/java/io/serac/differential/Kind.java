package io.serac.differential;

/** What a piece of SQL yields. Pieces of one kind can take each other's place. */
enum Kind {
    BOOL("true"),
    INT("1"),
    DEC("1.5"),
    FLOAT("1e0"),
    TEXT("'a'"),
    DATE("DATE '2024-01-01'"),
    TIME("TIME '12:00:00'"),
    TS("TIMESTAMP '2024-01-01 00:00:00'"),
    /** Always in UTC: which of two equal instants a group or a minimum keeps is not defined. */
    TZ("TIMESTAMP '2024-01-01 00:00:00 UTC'"),
    /** In another zone, and so never mixed with another value. */
    ZONED("TIMESTAMP '2024-01-01 00:00:00 Asia/Kathmandu'"),
    BIN("X'00'"),
    UUID("UUID '00000000-0000-0000-0000-000000000000'"),
    ARRAY("ARRAY[BIGINT '1']"),
    /** A number whose sums neither overflow nor depend on the order of the rows. */
    AMOUNT("1"),
    /** A value of any type, of which there are few. */
    KEY("k"),
    /** A call of an aggregate function. */
    MEASURE("count(*)"),
    /** Rows with the columns of the main table. */
    ROWS("t");

    private final String simplest;

    Kind(String simplest) {
        this.simplest = simplest;
    }

    String simplest() {
        return simplest;
    }
}
