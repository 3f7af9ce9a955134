package io.serac.tool.bench;

import io.serac.tool.support.Checkout;
import io.serac.tool.support.Folders;
import io.serac.tool.support.SqlScript;
import io.serac.tool.support.TpchQueries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds each group's queries, and puts those of other projects into Trino's dialect. */
final class BenchmarkQueries {
    private static final Set<String> REFRESHED_CHARTS = Set.of("big_number", "time_series", "pie");

    private BenchmarkQueries() {}

    static List<Query> of(QueryGroup group) throws IOException {
        return switch (group) {
            case TPCH ->
                IntStream.rangeClosed(1, TpchQueries.COUNT)
                        .mapToObj(number -> new Query(group, "q%02d".formatted(number), TpchQueries.text(number)))
                        .toList();
            case TPCDS -> tpcds();
            case REFRESH ->
                own(QueryGroup.DASHBOARD, group).stream()
                        .filter(query -> REFRESHED_CHARTS.contains(query.name()))
                        .toList();
            case MEMORY ->
                Stream.of(
                                QueryGroup.METADATA,
                                QueryGroup.PLANNING,
                                QueryGroup.SCAN,
                                QueryGroup.DELETES,
                                QueryGroup.DASHBOARD)
                        .flatMap(source -> own(source, source).stream())
                        .toList();
            // Under load the one table gets its deletes from the concurrent writer.
            case LOAD, SOAK ->
                own(QueryGroup.DASHBOARD, group).stream()
                        .map(query ->
                                new Query(group, query.name(), query.template().replace("sales_pos", "sales")))
                        .toList();
            default -> own(group, group);
        };
    }

    private static List<Query> own(QueryGroup source, QueryGroup group) {
        String prefix = source + "/";
        return SqlScript.sections(SqlScript.text(BenchmarkQueries.class, "queries.sql")).entrySet().stream()
                .filter(section -> section.getKey().startsWith(prefix))
                .map(section -> new Query(group, section.getKey().substring(prefix.length()), section.getValue()))
                .toList();
    }

    /** Spark's texts, which {@code bin/serac} unpacks from its published test jar. */
    private static List<Query> tpcds() throws IOException {
        List<Query> queries = new ArrayList<>();
        for (Path file : Folders.files(Checkout.root().resolve("target/tools/tpcds"))) {
            String sql = Files.readString(file)
                    .replace('`', '"')
                    .replaceAll("(?i)INTERVAL\\s+(\\d+)\\s+days?", "INTERVAL '$1' DAY")
                    // Spark takes a string for a date wherever one is needed.
                    .replaceAll("'(\\d{4}-\\d\\d-\\d\\d)'", "DATE '$1'");
            queries.add(
                    new Query(QueryGroup.TPCDS, file.getFileName().toString().replace(".sql", ""), sql));
        }
        return queries;
    }
}
