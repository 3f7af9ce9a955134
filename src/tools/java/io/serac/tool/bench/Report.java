package io.serac.tool.bench;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Prints each result as it comes, then each group's geometric means and whatever went wrong. */
final class Report {
    private static final String ROW = "%-34s %-9s %9s %9s %8s %9s %9s %8s %9s %8s%n";

    private final PrintStream out;
    private final Map<QueryGroup, Map<Mode, List<Comparison>>> results = new EnumMap<>(QueryGroup.class);
    private final Set<String> notes = new LinkedHashSet<>();
    private int faults;

    Report(PrintStream out) {
        this.out = out;
    }

    void add(Query query, Mode mode, Comparison result) {
        if (results.isEmpty()) {
            printHeading("Medians, in ms");
        }
        results.computeIfAbsent(query.group(), _ -> new EnumMap<>(Mode.class))
                .computeIfAbsent(mode, _ -> new ArrayList<>())
                .add(result);
        printRow(query.toString(), mode, List.of(result));

        result.serac()
                .wrongAnswer()
                .ifPresent(difference -> fault("%s, %s: WRONG ANSWER: %s".formatted(query, mode, difference)));
        result.serac().failure().ifPresent(message -> {
            if (result.bundled().failure().isEmpty()) {
                fault("%s, %s: cannot run on Serac: %s".formatted(query, mode, message));
            }
        });
        result.bundled()
                .failure()
                .ifPresent(message -> note(query + ": cannot run on the bundled connector: " + message));
        result.bundled()
                .wrongAnswer()
                .ifPresent(difference -> fault(query + ": the bundled connector's answer differs: " + difference));
        result.duckDb().failure().ifPresent(message -> note(query + ": cannot run on DuckDB: " + message));
        result.duckDb().wrongAnswer().ifPresent(difference -> note(query + ": DuckDB's answer differs: " + difference));
    }

    static String megabytes(long bytes) {
        return String.format(Locale.ROOT, "%.1f MB", bytes / (double) (1 << 20));
    }

    void note(String text) {
        notes.add(text);
    }

    /** Notes something that makes the benchmark fail. */
    void fault(String text) {
        faults++;
        note(text);
    }

    int faults() {
        return faults;
    }

    void printSummary() {
        if (!results.isEmpty()) {
            printHeading("Geometric means");
        }
        results.forEach((group, modes) -> modes.forEach((mode, all) -> {
            List<Comparison> measured =
                    all.stream().filter(result -> result.serac().isMeasured()).toList();
            printRow("%s (%s of %s)".formatted(group, measured.size(), all.size()), mode, measured);
        }));
        if (!notes.isEmpty()) {
            out.println();
            notes.forEach(out::println);
        }
    }

    private void printHeading(String title) {
        out.println();
        out.printf(ROW, "", "", "wall", "wall", "", "CPU", "CPU", "", "wall", "");
        out.printf(ROW, title, "mode", "serac", "iceberg", "faster", "serac", "iceberg", "less", "duckdb", "faster");
    }

    private void printRow(String name, Mode mode, List<Comparison> rows) {
        out.printf(
                ROW,
                name,
                mode,
                time(rows, Comparison::serac, Timings::medianWall),
                time(rows, Comparison::bundled, Timings::medianWall),
                mean(rows, Comparison::speedup, "%.2fx"),
                time(rows, Comparison::serac, Timings::medianCpu),
                time(rows, Comparison::bundled, Timings::medianCpu),
                mean(rows, Comparison::cpuRatio, "%.2fx"),
                time(rows, Comparison::duckDb, Timings::medianWall),
                mean(rows, Comparison::duckDbSpeedup, "%.2fx"));
    }

    private static String time(
            List<Comparison> rows, Function<Comparison, Timings> engine, ToDoubleFunction<Timings> median) {
        return mean(
                rows,
                engine.andThen(timings -> timings.isMeasured()
                        ? OptionalDouble.of(median.applyAsDouble(timings))
                        : OptionalDouble.empty()),
                "%.0f");
    }

    private static String mean(List<Comparison> rows, Function<Comparison, OptionalDouble> figure, String format) {
        OptionalDouble logarithm = rows.stream()
                .flatMapToDouble(row -> figure.apply(row).stream())
                .map(Math::log)
                .average();
        return logarithm.isPresent() ? String.format(Locale.ROOT, format, Math.exp(logarithm.getAsDouble())) : "-";
    }
}
