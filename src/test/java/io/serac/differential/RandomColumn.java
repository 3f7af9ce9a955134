package io.serac.differential;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.stream.Stream;

/**
 * A column of the main table, and the values that it may hold, as literals.
 *
 * @param kind null for a column that the grammar names itself
 * @param usual ascending, so that a run of them gives a file narrow bounds
 * @param edges held by some tables only, since Serac takes no arithmetic that their bounds could make fail
 */
record RandomColumn(String name, String type, Kind kind, List<String> usual, List<String> edges) {
    static final List<RandomColumn> ALL = List.of(
            of("k", "integer", Kind.INT, "-1; 0; 1; 2; 3", ""),
            of("q", "bigint", Kind.INT, "-40; -3; 0; 1; 2; 5; 7; 10; 12; 25; 50; 99", ""),
            of("i", "integer", Kind.INT, "-100; -1; 0; 1; 3; 15; 1000", "-2147483648; 2147483647; 46341; -32769"),
            of(
                    "n",
                    "bigint",
                    Kind.INT,
                    "-5000; -2; 0; 1; 2; 45; 70000",
                    "-9223372036854775808; 9223372036854775807; 2147483648; 9007199254740993; -3037000500"),
            of("d", "decimal(9,2)", Kind.DEC, "-12.50; -0.05; 0.00; 0.05; 0.10; 1.00; 2.55; 99.99", ""),
            of(
                    "p",
                    "decimal(18,6)",
                    Kind.DEC,
                    "-7.500000; 0.000000; 0.000001; 2.000000; 4000.000000; 5000.500000",
                    "999999999999.999999; -999999999999.999999; 3037.000500"),
            of(
                    "w",
                    "decimal(38,18)",
                    Kind.DEC,
                    "-1.5; 0.0; 0.000000000000000001; 1.0; 9.223372036854775808; 50.0",
                    "99999999999999999999.999999999999999999; -99999999999999999999.999999999999999999; -9.223372036854775808"),
            of("x", "double", Kind.FLOAT, "-8.5e0; -0.25e0; 0e0; 0.5e0; 1e0; 2.5e0; 3.75e0; 64e0", ""),
            of(
                    "f",
                    "double",
                    Kind.FLOAT,
                    "-1e3; -0.1e0; 0e0; 0.1e0; 1e0; 2.5e0; 1e10",
                    "nan(); infinity(); -infinity(); -0e0; 4.9e-324; 1.7976931348623157e308; 9.223372036854775807e18"),
            of(
                    "r",
                    "real",
                    Kind.FLOAT,
                    "REAL '-2.5'; REAL '0'; REAL '0.1'; REAL '1'; REAL '16777216'",
                    "REAL 'NaN'; REAL 'Infinity'; REAL '-0.0'; REAL '3.4028235e38'; REAL '1.4e-45'"),
            of("b", "boolean", Kind.BOOL, "false; true", ""),
            of("c", "varchar", Kind.TEXT, "'AIR'; 'Mail'; 'REG AIR'; 'a'; 'abc'", ""),
            of(
                    "s",
                    "varchar",
                    Kind.TEXT,
                    "' a b '; '-7'; '1.50'; '12'; 'Abc'; 'a'; 'a%c'; 'abc'; 'abcdefghijklmnopq1'; 'abcdefghijklmnopq2'; 'b'",
                    "''; 'Straße'; 'İé'; 'ǅ😀'; U&'\\FFFD'; U&'a\\000Ab'; U&'\\2003a\\0000'; U&'\\+10FFFF'; 'NaN'"),
            of("dt", "varchar", Kind.TEXT, "'2023-12-31'; '2024-01-01'; '2024-02-29'; '2024-03-10'; '2024-10-27'", ""),
            of(
                    "j",
                    "varchar",
                    null,
                    "'[1, \"x\"]'; '{\"a\": 1}'; '{\"a\": \"é\", \"b\": {\"c\": 1.50}}'; '{\"a\": null, \"b\": true}'",
                    "''; '{\"a\":'; '\"a\"'; '{\"a\": 1, \"a\": 2}'; '{\"a\": \"\\u00e9\\n\"} x'; '{\"a\": 1e2}'"),
            of(
                    "day",
                    "date",
                    Kind.DATE,
                    "DATE '2018-11-04'; DATE '2023-12-31'; DATE '2024-01-01'; DATE '2024-01-31'; DATE '2024-02-29'; DATE '2024-12-30'",
                    "DATE '1969-12-31'; DATE '1970-01-01'; DATE '0001-01-01'; DATE '1582-10-10'; DATE '9999-12-31'"),
            of("tm", "time(6)", Kind.TIME, "TIME '00:00:00'; TIME '12:00:00.5'", "TIME '23:59:59.999999'"),
            timestamps("ts", "timestamp(6)", Kind.TS, ""),
            timestamps("tz", "timestamp(6) with time zone", Kind.TZ, " UTC"),
            of(
                    "bin",
                    "varbinary",
                    Kind.BIN,
                    "X'00'; X'61'; X'6162'",
                    "X''; X'80'; X'FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF'"),
            of(
                    "u",
                    "uuid",
                    Kind.UUID,
                    "UUID '00000000-0000-0000-0000-000000000001'; UUID '10000000-0000-0000-8000-000000000000'",
                    "UUID 'f0000000-0000-0000-0000-000000000000'; UUID '10000000-0000-0000-7fff-ffffffffffff'"),
            of(
                    "a",
                    "array(bigint)",
                    Kind.ARRAY,
                    "ARRAY[1]; ARRAY[1, 5]; ARRAY[3, 2, 1]",
                    "ARRAY[NULL, 2]; repeat(1, 0)"),
            of(
                    "m",
                    "map(varchar, bigint)",
                    null,
                    "MAP(ARRAY['a'], ARRAY[1]); MAP(ARRAY['a', 'abc'], ARRAY[NULL, 2])",
                    "MAP(); MAP(ARRAY['', 'b'], ARRAY[3, 4])"),
            of(
                    "o",
                    "row(x bigint, y varchar)",
                    null,
                    "ROW(1, 'a'); ROW(2, 'b'); ROW(7, 'a')",
                    "ROW(NULL, NULL); ROW(0, '')"));

    private static RandomColumn of(String name, String type, Kind kind, String usual, String edges) {
        Splitter values = Splitter.on("; ").omitEmptyStrings();
        return new RandomColumn(name, type, kind, values.splitToList(usual), values.splitToList(edges));
    }

    /** Around the changes of clocks in the zones that the test uses, and where rounding changes the day. */
    private static RandomColumn timestamps(String name, String type, Kind kind, String zone) {
        Stream<String> usual = Stream.of(
                "2018-11-04 00:30:00",
                "2023-12-31 23:59:59.999600",
                "2024-01-01 00:00:00",
                "2024-01-31 13:47:11.123456",
                "2024-03-10 02:30:00",
                "2024-03-10 10:00:00",
                "2024-03-31 02:15:00",
                "2024-10-27 00:50:00",
                "2024-10-27 01:10:00",
                "2024-11-03 08:30:00.500000");
        Stream<String> edges = Stream.of(
                "1969-12-31 23:59:59.999999",
                "1970-01-01 00:00:00",
                "1883-11-18 19:59:59.499500",
                "0001-01-01 00:00:00",
                "9999-12-31 23:59:59.999999");
        return new RandomColumn(
                name,
                type,
                kind,
                usual.map(time -> "TIMESTAMP '" + time + zone + "'").toList(),
                edges.map(time -> "TIMESTAMP '" + time + zone + "'").toList());
    }

    List<String> allValues() {
        return Stream.concat(usual.stream(), edges.stream()).toList();
    }
}
