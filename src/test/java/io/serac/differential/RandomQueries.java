package io.serac.differential;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes queries over {@code t} and its dimensions that have one right result. */
final class RandomQueries {
    private static final List<String> DIRECTIONS = List.of("", " DESC", " NULLS FIRST", " DESC NULLS FIRST");
    private static final List<Integer> LIMITS = List.of(1, 2, 3, 10, 100, 1000);
    private static final List<Kind> VALUE_KINDS = List.of(
            Kind.BOOL,
            Kind.INT,
            Kind.INT,
            Kind.DEC,
            Kind.FLOAT,
            Kind.TEXT,
            Kind.TEXT,
            Kind.DATE,
            Kind.TS,
            Kind.TZ,
            Kind.ZONED,
            Kind.ARRAY,
            Kind.KEY,
            Kind.KEY);
    private static final int REMEMBERED_CHARTS = 4;

    private final Random random;
    private final Grammar grammar;
    /** These come back, as they are or changed a little, and so meet the summaries of earlier queries. */
    private final List<Chart> charts = new ArrayList<>();

    private final List<Query> stars = new ArrayList<>();

    private record Chart(List<Sql> keys, List<Sql> measures, List<Sql> filter) {}

    RandomQueries(Random random) {
        this.random = random;
        this.grammar = new Grammar(random);
    }

    Query next() {
        return switch (random.nextInt(28)) {
            case 0 -> unordered(Sql.of("SELECT id? FROM ?", values(", ", 3, 6), rows()));
            case 1, 2, 3 -> unordered(Sql.of("SELECT id? FROM ??", values(", ", 0, 3), rows(), where(1, 3)));
            case 4, 5 -> topRows();
            case 6, 7, 8, 9 -> aggregate(newChart(), table());
            case 10, 11, 12, 13, 14 -> aggregate(variedChart(), table());
            case 15, 16 -> aggregate(chart(), rows());
            case 17 -> groupingSets();
            case 18, 19 -> joinWithADimension();
            case 22, 23, 24, 25 -> star();
            case 20 -> seriesLimit();
            case 21 -> window();
            default -> unordered(other());
        };
    }

    private static Query unordered(Sql sql) {
        return new Query(sql, false);
    }

    private Sql values(String prefix, int min, int max) {
        return Sql.list(
                prefix,
                ", ",
                min,
                Stream.generate(() -> grammar.expression(grammar.pick(VALUE_KINDS)))
                        .limit(random.nextInt(min, max + 1))
                        .toList());
    }

    private Sql where(int min, int max) {
        return where(grammar.expressions(Kind.BOOL, min, max));
    }

    private static Sql where(List<Sql> conjuncts) {
        return Sql.list(" WHERE ", " AND ", 0, conjuncts);
    }

    /** The main table, or a subquery with its columns. */
    private Sql rows() {
        return switch (random.nextInt(12)) {
            case 0 -> Sql.of(Kind.ROWS, "(SELECT * FROM ??)", List.of(rows(), where(1, 2)));
            case 1, 2 -> withAComputedColumn();
            case 3 ->
                grammar.fill(
                        Kind.ROWS,
                        "(SELECT * FROM t WHERE id % 3 = 0 AND {BOOL} UNION ALL SELECT * FROM t WHERE id % 3 <> 0 AND {BOOL})",
                        1);
            case 4 -> grammar.fill(Kind.ROWS, "(SELECT * FROM t ORDER BY {KEY} {ASC|DESC}, id LIMIT {5|60})", 1);
            default -> table();
        };
    }

    private Sql table() {
        return Sql.text(Kind.ROWS, random.nextInt(8) == 0 ? "past" : "t");
    }

    private Sql withAComputedColumn() {
        String name = grammar.pick(List.of("n", "s", "p", "f", "day", "ts", "b"));
        RandomColumn replaced = RandomColumn.ALL.stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .orElseThrow();
        String columns = RandomColumn.ALL.stream()
                .map(column -> column.equals(replaced) ? "? " + name : column.name())
                .collect(joining(", "));
        return Sql.of(
                Kind.ROWS,
                "(SELECT id, " + columns + " FROM ??)",
                List.of(grammar.expression(replaced.kind()), rows(), where(0, 1)));
    }

    private Query topRows() {
        List<Sql> keys = grammar.expressions(Kind.KEY, 1, 2).stream()
                // A bare number would be an ordinal.
                .map(key -> Sql.of("coalesce(?, NULL)" + grammar.pick(DIRECTIONS) + ", ", key))
                .toList();
        return new Query(
                Sql.of(
                        "SELECT id? FROM ?? ORDER BY ?id" + limit(),
                        values(", ", 0, 2),
                        rows(),
                        where(0, 2),
                        Sql.list("", "", 0, keys)),
                true);
    }

    private String limit() {
        return (random.nextInt(4) == 0 ? " OFFSET 2" : "") + " LIMIT " + grammar.pick(LIMITS);
    }

    private Chart chart() {
        return new Chart(
                grammar.expressions(Kind.KEY, 0, 2),
                grammar.expressions(Kind.MEASURE, 1, 3),
                grammar.expressions(Kind.BOOL, 0, random.nextInt(3)));
    }

    private Chart newChart() {
        return remember(random.nextBoolean() ? chart() : everydayChart());
    }

    /** One that the plugin alone takes whole, with keys of few values. */
    private Chart everydayChart() {
        return new Chart(
                some(
                        Kind.KEY,
                        "{k|c|b|dt|lower(c)|q % 2|f|d|o.y}",
                        "date_trunc({'hour'|'day'|'week'|'month'}, {ts|tz|CAST(ts AS timestamp)|tz AT TIME ZONE 'America/Sao_Paulo'})"),
                some(
                        Kind.MEASURE,
                        "{count(*)|sum(q)|sum(d)|sum(x)|avg(d)|avg(q)|count(n)|sum(d * (1 - d))}",
                        "{min|max|count|approx_distinct}({id|n|f|w|s|ts|tz|day})",
                        "{count(DISTINCT s)|count(DISTINCT k)|max_by(s, id)|bool_or(b)|count(*)}"),
                grammar.expressions(Kind.BOOL, 0, 1));
    }

    private List<Sql> some(Kind kind, String... templates) {
        return Stream.of(templates)
                .map(template -> grammar.fill(kind, template, 0))
                .toList();
    }

    private Chart remember(Chart chart) {
        charts.add(chart);
        if (charts.size() > REMEMBERED_CHARTS) {
            charts.remove(random.nextInt(REMEMBERED_CHARTS));
        }
        return chart;
    }

    /** What a user does to a chart between two queries. */
    private Chart variedChart() {
        if (charts.isEmpty()) {
            return newChart();
        }
        Chart last = grammar.pick(charts);
        List<Sql> keys = new ArrayList<>(last.keys());
        List<Sql> measures = new ArrayList<>(last.measures());
        List<Sql> filter = new ArrayList<>(last.filter());
        Collections.shuffle(keys, random);
        Collections.shuffle(measures, random);
        switch (random.nextInt(9)) {
            case 0 -> dropLast(keys, 0);
            case 1 -> dropLast(measures, 1);
            case 2 -> measures.add(grammar.expression(Kind.MEASURE));
            case 3 -> keys.replaceAll(this::withAnotherGrain);
            case 4 -> {
                if (!keys.isEmpty()) {
                    Sql key = random.nextBoolean() ? keys.getLast() : keys.removeLast();
                    filter.add(
                            Sql.of(Kind.BOOL, grammar.pick(List.of("(? IS NULL)", "(? IS NOT NULL)")), List.of(key)));
                }
            }
            case 5, 6 -> {
                dropLast(filter, 0);
                filter.add(grammar.fill(
                        Kind.BOOL,
                        grammar.pick(List.of(
                                "(k {=|>=|<>} {-1|0|1|2|3})",
                                "(q >= {0|2|7|12|50})",
                                "(c = {'AIR'|'Mail'|'a'})",
                                "({ts|CAST(ts AS timestamp)} >= {#TS})")),
                        0));
            }
            case 7 -> dropLast(filter, 0);
            default -> {}
        }
        Chart varied = new Chart(keys, measures, filter);
        return measures.size() + filter.size() < 7 ? remember(varied) : varied;
    }

    private static void dropLast(List<Sql> parts, int min) {
        if (parts.size() > min) {
            parts.removeLast();
        }
    }

    private Sql withAnotherGrain(Sql key) {
        String grain = grammar.pick(List.of("day", "week", "month", "quarter", "year"));
        return Sql.text(Kind.KEY, key.toString().replaceFirst("date_trunc\\('\\w+'", "date_trunc('" + grain + "'"));
    }

    private Query aggregate(Chart chart, Sql from) {
        boolean ordered = random.nextInt(4) == 0;
        boolean byMeasure = random.nextBoolean();
        String direction = grammar.pick(DIRECTIONS);
        String limit = limit();
        Sql having = Sql.list(
                " HAVING ", "", 0, random.nextInt(10) == 0 ? List.of(Sql.text(null, "count(*) > 3")) : List.of());
        Sql sql = Sql.computed(
                parts -> {
                    int keys = parts.get(0).parts().size();
                    int columns = keys + parts.get(1).parts().size();
                    return "SELECT %s%s FROM %s%s%s%s%s"
                            .formatted(
                                    keys == 0 ? "" : parts.get(0) + ", ",
                                    parts.get(1),
                                    parts.get(2),
                                    parts.get(3),
                                    keys == 0 ? "" : " GROUP BY " + ordinals(keys),
                                    parts.get(4),
                                    ordered
                                            ? " ORDER BY " + (byMeasure ? columns : 1) + direction + ", "
                                                    + ordinals(columns) + limit
                                            : "");
                },
                Sql.list("", ", ", 0, chart.keys()),
                Sql.list("", ", ", 1, chart.measures()),
                from,
                where(chart.filter()),
                having);
        return new Query(sql, ordered);
    }

    private static String ordinals(int count) {
        return IntStream.rangeClosed(1, count).mapToObj(Integer::toString).collect(joining(", "));
    }

    private Query groupingSets() {
        String sets = grammar.pick(
                List.of("ROLLUP (k1, k2)", "CUBE (k1, k2)", "GROUPING SETS ((k1), (k2), (k1))", "k1, ROLLUP (k2)"));
        return unordered(Sql.of(
                "SELECT k1, k2, grouping(k1, k2), ? FROM (SELECT *, ? k1, ? k2 FROM ??) GROUP BY " + sets,
                Sql.list("", ", ", 1, grammar.expressions(Kind.MEASURE, 1, 2)),
                grammar.expression(Kind.KEY),
                grammar.expression(Kind.KEY),
                rows(),
                where(0, 1)));
    }

    /** A row may meet several rows of the dimension, but their copies agree in all that a measure reads. */
    private Query joinWithADimension() {
        Chart chart = random.nextBoolean() && !charts.isEmpty() ? grammar.pick(charts) : chart();
        List<Sql> keys =
                new ArrayList<>(chart.keys().subList(0, Math.min(chart.keys().size(), random.nextInt(2))));
        keys.add(grammar.fill(null, "{label|label|region|upper(label)|weight > 1}", 0));
        List<Sql> measures = new ArrayList<>(chart.measures());
        if (random.nextInt(4) == 0) {
            measures.add(grammar.fill(Kind.MEASURE, "{sum(weight)|sum(q * weight)|max(label)|count(region)}", 0));
        }
        List<Sql> filter = new ArrayList<>(chart.filter());
        if (random.nextInt(3) == 0) {
            filter.add(grammar.fill(Kind.BOOL, "{region = 'north'|weight > 1|label IS NULL}", 0));
        }
        Sql join = grammar.fill(
                null,
                "{JOIN|JOIN|JOIN|LEFT JOIN|LEFT JOIN|RIGHT JOIN|FULL JOIN} {dim|dim|memory.test.dim} ON "
                        + "{k = dk|k = dk|q = dq|q = dq|c = dc|k = dk AND c = dc|k + 1 = dk|q = dq AND weight < k|id = dq}",
                0);
        return aggregate(new Chart(keys, measures, filter), Sql.of("? ?", rows(), join));
    }

    /** Some come back, and so meet summaries from before a dimension changed. */
    private Query star() {
        if (stars.size() == REMEMBERED_CHARTS) {
            if (random.nextBoolean()) {
                return grammar.pick(stars);
            }
            stars.removeFirst();
        }
        List<String> joins = new ArrayList<>(
                List.of(
                        "{JOIN|JOIN|LEFT JOIN} "
                                + "{dim|dim|dim|(SELECT * FROM dim WHERE weight > 0)} ON {k = dk|q = dq|q = dq|c = dc|k = dk AND c = dc|k + 1 = dk}"));
        List<String> keys = new ArrayList<>(List.of("{label|region|upper(label)|weight|dk}"));
        List<String> measures = new ArrayList<>(List.of(
                "{count(*)|sum(q)|avg(d)|sum(x)|max(ts)|count(DISTINCT s)}",
                "{sum(weight)|sum(q * weight)|min(label)|count(dq)|count(DISTINCT label)|sum(if(weight > 1, q))}"));
        List<String> filter = new ArrayList<>(List.of(
                "{BOOL}",
                "{region = 'north'|weight > 1|label IS NULL|weight < k|coalesce(weight, 9) > 2}",
                "{k|q} IN (SELECT {dk|dq} FROM dim WHERE weight {>|<} 2)"));
        if (random.nextBoolean()) {
            joins.add("{JOIN|LEFT JOIN} regions ON region = name");
            keys.add("area");
            measures.add("{sum(d * rate)|max(rate)}");
        }
        if (random.nextBoolean()) {
            joins.add("{JOIN|LEFT JOIN} calendar ON cday = {day|day|CAST(ts AS date)}");
            keys.add("{fiscal|closing|cday}");
            filter.add("{fiscal = 2024|NOT closing}");
        }
        keys.add("{k|c|b|date_trunc('month', ts)}");
        Chart chart = new Chart(
                sample(Kind.KEY, keys, 0, 3), sample(Kind.MEASURE, measures, 1, 2), sample(Kind.BOOL, filter, 0, 1));
        stars.add(aggregate(chart, Sql.of("? ?", table(), grammar.fill(null, String.join(" ", joins), 0))));
        return stars.getLast();
    }

    private List<Sql> sample(Kind kind, List<String> templates, int min, int max) {
        List<Sql> all = new ArrayList<>(some(kind, templates.toArray(String[]::new)));
        Collections.shuffle(all, random);
        return all.subList(0, Math.min(random.nextInt(min, max + 1), all.size()));
    }

    /** How Superset limits a chart to its largest series. */
    private Query seriesLimit() {
        Chart chart = chart();
        String key = grammar.pick(List.of("c", "k", "s", "day", "b", "f", "d"));
        String measure = grammar.pick(List.of("sum(q)", "count(*)", "sum(d)", "max(n)"));
        List<Sql> keys = new ArrayList<>(chart.keys());
        keys.add(Sql.text(Kind.KEY, key));
        Sql from = Sql.of(
                "t JOIN (SELECT %1$s top FROM t? GROUP BY 1 ORDER BY %2$s DESC, 1%3$s) ON %1$s = top"
                        .formatted(key, measure, limit()),
                where(random.nextBoolean() ? chart.filter() : List.of()));
        return aggregate(new Chart(keys, chart.measures(), chart.filter()), from);
    }

    private Query window() {
        Sql ranked = grammar.fill(
                null,
                grammar.pick(List.of(
                        "row_number() OVER (PARTITION BY {KEY} ORDER BY {KEY} {ASC|DESC}, id)",
                        "row_number() OVER (ORDER BY {KEY} {ASC|DESC}, id)",
                        "rank() OVER (PARTITION BY {k|c|b} ORDER BY {INT})",
                        "sum({AMOUNT}) OVER (PARTITION BY {KEY} ORDER BY id)",
                        "count(*) OVER (PARTITION BY {KEY})")),
                1);
        return unordered(Sql.of(
                "SELECT * FROM (SELECT id, ? v FROM ??)" + grammar.pick(List.of("", " WHERE v <= 2")),
                ranked,
                rows(),
                where(0, 2)));
    }

    private Sql other() {
        return grammar.fill(
                null,
                grammar.pick(List.of(
                        "SELECT DISTINCT {KEY}, {KEY} FROM t WHERE {BOOL}",
                        "SELECT count(*) FROM (SELECT DISTINCT {KEY} FROM t LIMIT {2|1000})",
                        "SELECT count(*) FROM (SELECT * FROM t WHERE {BOOL} LIMIT {1|20|1000})",
                        "SELECT {KEY}, {MEASURE} FROM t WHERE {k|q} {IN|NOT IN} (SELECT {dk|dq} FROM dim WHERE weight > {0|2}) GROUP BY 1",
                        "SELECT id FROM t WHERE {INT} IN (SELECT {INT} FROM t WHERE {BOOL})",
                        "SELECT id FROM t WHERE {|NOT }EXISTS (SELECT 1 FROM dim WHERE dk = k AND weight < {INT})",
                        "SELECT id FROM t WHERE {q|n|f|s|ts} IS NOT NULL AND q >= (SELECT {avg|max|min}(q) FROM t WHERE {BOOL})",
                        "SELECT dq, (SELECT {MEASURE} FROM t WHERE k = dk AND {BOOL}) FROM dim",
                        "SELECT (SELECT {MEASURE} FROM t WHERE {BOOL}), (SELECT {MEASURE} FROM t)",
                        "SELECT {INT} FROM t WHERE {BOOL} {UNION|UNION ALL|INTERSECT|EXCEPT|EXCEPT ALL} SELECT {INT} FROM t WHERE {BOOL}",
                        "SELECT v, count(*), sum(y) FROM (SELECT {TEXT} v, q y FROM t WHERE {BOOL} UNION ALL SELECT {TEXT}, 1 FROM t UNION ALL SELECT label, weight FROM dim) GROUP BY 1",
                        "SELECT count(*), max(v), count(g) FROM (SELECT {KEY} g, {MEASURE} v FROM t WHERE {BOOL} GROUP BY 1)",
                        "WITH g AS (SELECT {k|c|day} g, count(*) v FROM t WHERE {BOOL} GROUP BY 1) SELECT * FROM g l LEFT JOIN g h ON l.v < h.v",
                        "SELECT l.id, h.id FROM (SELECT id, {INT} v FROM t WHERE id % 8 = 0) l JOIN (SELECT id, {INT} v FROM t WHERE id % 8 = 1 AND {BOOL}) h ON l.v = h.v",
                        "SELECT count(*), sum(h.q) FROM t l JOIN (SELECT * FROM t WHERE {BOOL}) h ON l.id = h.id AND l.{k|c|b} IS NOT NULL",
                        "SELECT e, {MEASURE} FROM t CROSS JOIN UNNEST(a) z(e) WHERE {BOOL} GROUP BY 1")),
                1);
    }
}
