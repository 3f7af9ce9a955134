package io.serac.differential;

import java.util.List;
import java.util.Random;

/**
 * Writes the statements that make and change three small tables: {@code dim} and {@code calendar}, which join the main
 * table, and {@code regions}, which joins {@code dim}. Their keys may repeat, and are null in some rows.
 */
final class RandomDimensions {
    /** @param rowsAfterwards a query for what the table then holds, since the copy cannot change rows */
    record Change(String table, String statement, String rowsAfterwards) {}

    private final Random random;
    private final Grammar grammar;

    RandomDimensions(Random random) {
        this.random = random;
        this.grammar = new Grammar(random);
    }

    List<String> create() {
        return List.of(
                "DROP TABLE IF EXISTS dim",
                "CREATE TABLE dim AS " + dimRows(0, random.nextInt(2, 13)),
                "DROP TABLE IF EXISTS regions",
                """
                CREATE TABLE regions AS SELECT CAST(name AS varchar) name, CAST(area AS varchar) area, rate \
                FROM (VALUES ('north', 'cold', 1.5), (NULL, 'none', 2.0), ('%s', NULL, NULL)) z(name, area, rate)""".formatted(grammar.pick(List.of("south", "south", "north", "west"))),
                "DROP TABLE IF EXISTS calendar",
                """
                CREATE TABLE calendar AS SELECT cday, year(cday + INTERVAL '3' MONTH) fiscal, day(cday) > 30 closing \
                FROM (VALUES DATE '2023-12-31', DATE '2024-01-01', DATE '2024-01-31', DATE '2024-03-10', \
                DATE '2024-10-27', DATE '1969-12-31', NULL) z(cday)""");
    }

    private String dimRows(int first, int last) {
        return """
                SELECT dq, nullif(CAST(dq AS integer) - 1, 4) %% %s dk, \
                element_at(ARRAY[VARCHAR 'AIR', 'a', NULL, 'Mail', 'none'], dq + 1) dc, \
                nullif('label ' || CAST(dq %% %s AS varchar), 'label 1') || VARCHAR '' label, \
                if(dq %% 2 = 0, VARCHAR 'north', 'south') region, dq %% 4 weight FROM UNNEST(sequence(%s, %s)) z(dq)""".formatted(grammar.pick(List.of(3, 100, 100)), random.nextInt(2, 6), first, last);
    }

    Change change() {
        int row = random.nextInt(6);
        return switch (random.nextInt(6)) {
            case 0 -> {
                String rows = dimRows(row, row + 1);
                yield new Change("dim", "INSERT INTO dim " + rows, "SELECT * FROM dim UNION ALL " + rows);
            }
            case 1 -> new Change("dim", "DELETE FROM dim WHERE dq = " + row, "SELECT * FROM dim WHERE dq <> " + row);
            case 2 ->
                new Change(
                        "dim",
                        "UPDATE dim SET label = region WHERE dq = " + row,
                        "SELECT dq, dk, dc, if(dq = %s, region, label) label, region, weight FROM dim".formatted(row));
            case 3 ->
                new Change(
                        "dim",
                        "UPDATE dim SET weight = 3 - weight",
                        "SELECT dq, dk, dc, label, region, 3 - weight weight FROM dim");
            case 4 ->
                new Change(
                        "regions",
                        "UPDATE regions SET area = upper(name)",
                        "SELECT name, upper(name) area, rate FROM regions");
            default ->
                new Change(
                        "calendar",
                        "UPDATE calendar SET fiscal = fiscal + 1 WHERE closing",
                        "SELECT cday, if(closing, fiscal + 1, fiscal) fiscal, closing FROM calendar");
        };
    }
}
