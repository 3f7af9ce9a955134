package io.serac.differential;

import static io.trino.spi.ErrorType.USER_ERROR;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.TreeMultiset;
import io.serac.differential.Outcome.Failure;
import io.serac.differential.Outcome.Rows;
import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.spi.type.TimeZoneKey;
import io.trino.testing.QueryRunner;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;

/** Runs the statements of one seed on Serac and on the memory connector, and shrinks those on which they differ. */
final class DifferentialRun {
    private static final int STATEMENTS_PER_TABLE = 250;
    private static final int STATEMENTS_PER_CHANGE = 20;
    private static final int MAX_SHRINK_ATTEMPTS = 80;
    private static final int MAX_DIFFERENCES = 5;
    private static final Query ALL_ROWS = new Query(Sql.of("SELECT * FROM t"), false);
    private static final List<String> ZONES = List.of("UTC", "UTC", "America/Los_Angeles", "Asia/Kathmandu");

    /** Each is set for a few statements. None may change an answer. */
    private static final List<Map.Entry<String, String>> VARIATIONS = List.of(
            Map.entry("serac.kernel_compilation", "sync"),
            Map.entry("serac.aggregation_max_memory", "16kB"),
            Map.entry("serac.max_split_size", "2kB"),
            Map.entry("serac.verify_summaries", "false"),
            Map.entry("serac.filter_pushdown_enabled", "false"),
            Map.entry("join_distribution_type", "PARTITIONED"),
            Map.entry("task_concurrency", "4"));

    enum Verdict {
        SAME_ROWS,
        /** The statement is invalid, or some row makes it fail. Serac may fail too, or skip that row. */
        FAILS_ON_THE_COPY,
        /** Whether a row that would fail is reached depends on the plan, and the bundled connector's reaches it too. */
        FAILS_ON_THE_BUNDLED_CONNECTOR,
        /** The one fault that the plugin alone cannot avoid. The rows are the same with the documented switch. */
        COLUMN_INSIDE_A_LAMBDA,
        DIFFERENT
    }

    private record Comparison(Verdict verdict, Outcome expected, Outcome actual) {}

    private final long seed;
    private final boolean hasPlannerExtension;
    private final Random random;
    private final SqlRunner sql;
    private final Session base;
    private final RandomTables tables;
    private final RandomQueries queries;
    private final Multiset<Verdict> verdicts = TreeMultiset.create();
    private final List<AssertionError> differences = new ArrayList<>();

    private TimeZoneKey zone = TimeZoneKey.UTC_KEY;
    private Map<String, String> variations = Map.of();

    DifferentialRun(QueryRunner runner, Session base, boolean hasPlannerExtension, long seed) {
        this.seed = seed;
        this.hasPlannerExtension = hasPlannerExtension;
        // The first values of Random hardly differ between neighbouring seeds.
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.sql = new SqlRunner(runner.getCoordinator());
        this.base = base;
        this.tables = new RandomTables(sql, base, SeracQueryRunner.root(runner), random);
        this.queries = new RandomQueries(random);
    }

    Multiset<Verdict> verdicts() {
        return verdicts;
    }

    List<AssertionError> differences() {
        return differences;
    }

    void run(int statements) {
        for (int i = 0; i < statements && differences.size() < MAX_DIFFERENCES; i++) {
            if (i % STATEMENTS_PER_TABLE == 0) {
                tables.recreate();
                zone = TimeZoneKey.getTimeZoneKey(ZONES.get(random.nextInt(ZONES.size())));
            }
            if (i % STATEMENTS_PER_CHANGE < STATEMENTS_PER_CHANGE - 1) {
                vary();
                check(queries.next());
            } else if (!changeTables()) {
                tables.recreate();
            }
        }
    }

    private void vary() {
        variations = new LinkedHashMap<>();
        VARIATIONS.stream()
                .filter(_ -> random.nextInt(12) == 0)
                .forEach(variation -> variations.put(variation.getKey(), variation.getValue()));
        // Seldom, so that a chart mostly meets its own summaries, and sometimes those of another zone.
        if (random.nextInt(15) == 0) {
            zone = TimeZoneKey.getTimeZoneKey(ZONES.get(random.nextInt(ZONES.size())));
        }
    }

    /** Returns whether the table still equals its copy. */
    private boolean changeTables() {
        TimeZoneKey zoneOfQueries = zone;
        zone = base.getTimeZoneKey();
        variations = Map.of();
        try {
            Optional<RandomTables.RowChange> change = tables.changeSomething();
            if (change.isPresent() && !changeRows(change.get())) {
                return false;
            }
            return check(ALL_ROWS).verdict() == Verdict.SAME_ROWS;
        } finally {
            zone = zoneOfQueries;
        }
    }

    private boolean changeRows(RandomTables.RowChange change) {
        // A query can be shrunk and a change cannot, so the query goes first.
        Comparison touched = check(change.touched());
        if (touched.verdict() != Verdict.SAME_ROWS) {
            return true;
        }
        Outcome outcome = tables.apply(change);
        if (outcome instanceof Failure failure && (isLambdaFault(failure) || failsOnBundled(change.statement()))) {
            return false;
        }
        // Equality deletes leave the number of rows in a whole file unknown.
        String count = "(" + ((Rows) touched.expected()).rows().size() + ")";
        if (outcome instanceof Rows(String _, List<String> rows)
                && (rows.equals(List.of(count)) || rows.equals(List.of("(NULL)")))) {
            verdicts.add(Verdict.SAME_ROWS);
            return true;
        }
        verdicts.add(Verdict.DIFFERENT);
        report(change.statement(), new Comparison(Verdict.DIFFERENT, new Rows("", List.of(count)), outcome));
        return false;
    }

    private Comparison check(Query query) {
        Comparison comparison = compare(query);
        verdicts.add(comparison.verdict());
        if (comparison.verdict() == Verdict.DIFFERENT) {
            shrinkAndReport(query, comparison);
        }
        return comparison;
    }

    private Comparison compare(Query query) {
        String text = query.sql().toString();
        Session serac = seracSession();
        Session copy = Session.builder(serac)
                .setCatalog("memory")
                .setSystemProperty("enable_dynamic_filtering", "false")
                .build();
        CompletableFuture<Outcome> onCopy = CompletableFuture.supplyAsync(() -> sql.run(copy, text));
        Outcome actual = sql.run(serac, text);
        Outcome expected = onCopy.join();

        Verdict verdict = Verdict.SAME_ROWS;
        if (actual instanceof Failure failure && isLambdaFault(failure)) {
            verdict = Verdict.COLUMN_INSIDE_A_LAMBDA;
            actual = sql.run(SeracQueryRunner.with(serac, "serac.projection_pushdown_enabled", "false"), text);
        }
        if (!query.ordered() && expected instanceof Rows left && actual instanceof Rows right) {
            expected = left.sorted();
            actual = right.sorted();
        }
        if (expected instanceof Failure wanted) {
            boolean excused = !(actual instanceof Failure failure)
                    || failure.code().getType() == USER_ERROR
                    || failure.code().equals(wanted.code())
                    || failsOnBundled(text);
            verdict = excused ? Verdict.FAILS_ON_THE_COPY : Verdict.DIFFERENT;
        } else if (actual instanceof Failure) {
            verdict = failsOnBundled(text) ? Verdict.FAILS_ON_THE_BUNDLED_CONNECTOR : Verdict.DIFFERENT;
        } else if (!actual.equals(expected)) {
            verdict = Verdict.DIFFERENT;
        }
        return new Comparison(verdict, expected, actual);
    }

    private boolean isLambdaFault(Failure failure) {
        return !hasPlannerExtension && failure.toString().contains("not in source plan output");
    }

    private boolean failsOnBundled(String statement) {
        return sql.run(Session.builder(seracSession()).setCatalog("iceberg").build(), statement) instanceof Failure;
    }

    private Session seracSession() {
        Session session = Session.builder(base).setTimeZoneKey(zone).build();
        for (Map.Entry<String, String> variation : variations.entrySet()) {
            session = SeracQueryRunner.with(session, variation.getKey(), variation.getValue());
        }
        return session;
    }

    private void shrinkAndReport(Query original, Comparison first) {
        Query query = original;
        Comparison comparison = first;
        Iterator<Sql> candidates = query.sql().smaller().iterator();
        for (int attempt = 0; attempt < MAX_SHRINK_ATTEMPTS && candidates.hasNext(); attempt++) {
            Query candidate = query.with(candidates.next());
            Comparison next = compare(candidate);
            if (next.verdict() == Verdict.DIFFERENT) {
                query = candidate;
                comparison = next;
                candidates = query.sql().smaller().iterator();
            }
        }
        report(query.sql() + (query == original ? "" : "\nshrunk from " + original.sql()), comparison);
    }

    private void report(String statement, Comparison comparison) {
        String message = "Seed %s, statement %s, in %s with %s:\n%s\n%s"
                .formatted(seed, verdicts.size(), zone, variations, statement, describe(comparison));
        System.out.println(message + "\nThe tables:\n" + String.join("\n", tables.history()));
        differences.add(
                new AssertionError(message, comparison.actual() instanceof Failure failure ? failure.cause() : null));
    }

    private static String describe(Comparison comparison) {
        if (comparison.expected() instanceof Rows expected
                && comparison.actual() instanceof Rows actual
                && expected.types().equals(actual.types())
                && !expected.sorted().equals(actual.sorted())) {
            return "missing: %s\nsurplus: %s".formatted(onlyIn(expected, actual), onlyIn(actual, expected));
        }
        return "expected: %.500s\nactual: %.500s".formatted(comparison.expected(), comparison.actual());
    }

    private static String onlyIn(Rows rows, Rows others) {
        Multiset<String> difference =
                Multisets.difference(TreeMultiset.create(rows.rows()), HashMultiset.create(others.rows()));
        return difference.size() + " rows " + difference.stream().limit(4).collect(joining(" "));
    }
}
