package io.serac.tool.bench;

import static java.util.Objects.requireNonNull;

import io.serac.tool.bench.Contender.Kind;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Runs one query on several engines in turn, so that a busy machine slows them alike. Every answer is compared with the
 * one that the first engine in the list gave for the same text.
 */
final class AlternatingRuns {
    /** A peer's run as long as this needs no warm-up and no repeat. */
    private static final double LONG_RUN_MILLIS = 8_000;

    /** What happens to the table before each round. */
    interface Change {
        Change NONE = () -> {};

        void apply() throws IOException;
    }

    private final Testbed testbed;
    private final Query query;
    private final Change change;
    private final Map<String, Answer> answers = new HashMap<>();

    AlternatingRuns(Testbed testbed, Query query, Change change) {
        this.testbed = testbed;
        this.query = query;
        this.change = change;
    }

    Query query() {
        return query;
    }

    /** Runs are numbered from {@code firstRun}, and the first {@code warmups} of them are not measured. */
    void run(List<Contender> contenders, int firstRun, int warmups, int runs) throws IOException {
        for (int round = 0; round < warmups + runs; round++) {
            if (!change.equals(Change.NONE)) {
                change.apply();
                answers.clear();
            }
            boolean warmup = round < warmups;
            String sql = query.sql(firstRun + round);
            Map<Contender, Execution> finished = new HashMap<>();
            // Whoever goes first pays for the code that Trino generates for new literals.
            for (Contender contender : round % 2 == 0 ? contenders : contenders.reversed()) {
                if (!sitsOut(contender)) {
                    execute(contender, sql).ifPresent(run -> finished.put(contender, run));
                }
            }
            for (Contender contender :
                    contenders.stream().filter(finished::containsKey).toList()) {
                Execution run = requireNonNull(finished.get(contender));
                check(contender, sql, new Answer(run.rows()));

                if (!warmup || (contender.kind().isPeer() && run.wallMillis() > LONG_RUN_MILLIS)) {
                    contender.timings().add(run);
                }
            }
        }
    }

    private static boolean sitsOut(Contender contender) {
        Timings timings = contender.timings();
        return timings.failure().isPresent()
                || (contender.kind().isPeer() && timings.runs() > 0 && timings.medianWall() > LONG_RUN_MILLIS);
    }

    private Optional<Execution> execute(Contender contender, String sql) throws IOException {
        try {
            if (contender.kind() == Kind.SERAC_FLUSHED) {
                contender.client().execute(Testbed.FLUSH_CACHES);
            }
            return Optional.of(testbed.time(contender.client(), sql));
        } catch (SQLException e) {
            contender.timings().fail(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    private void check(Contender contender, String sql, Answer answer) {
        if (contender.kind() != Kind.DUCKDB) {
            answers.computeIfAbsent(sql, _ -> answer).difference(answer).ifPresent(contender.timings()::reject);
        } else if (answers.containsKey(sql)) {
            answers.get(sql).roughDifference(answer).ifPresent(contender.timings()::reject);
        }
    }
}
