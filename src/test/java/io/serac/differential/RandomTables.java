package io.serac.differential;

import static io.serac.testing.TableBuilder.row;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import io.serac.testing.SeracQueryRunner;
import io.serac.testing.TableBuilder;
import io.trino.Session;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes and changes the table {@code t} and its dimensions, each in Serac and as a copy in the memory connector. {@code past}
 * is an early version of {@code t}. */
final class RandomTables {
    private static final List<String> PARTITIONINGS = List.of(
            "",
            "",
            "'k'",
            "'c'",
            "'dt'",
            "'b', 'k'",
            "'d'",
            "'f'",
            "'day'",
            "'tz'",
            "'day(ts)'",
            "'month(ts)'",
            "'year(tz)'",
            "'month(day)'",
            "'bucket(id, 4)'",
            "'bucket(k, 2)', 'b'",
            "'bucket(s, 3)'",
            "'truncate(s, 2)'",
            "'truncate(q, 10)'",
            "'\"o.y\"'");
    private static final Map<String, String> WIDER_TYPES =
            Map.of("k", "bigint", "i", "bigint", "r", "double", "d", "decimal(20,2)");

    private final SqlRunner sql;
    private final Session serac;
    private final Session bundled;
    private final Session memory;
    private final Path root;
    private final Random random;
    private final Grammar grammar;
    private final RandomDimensions dimensions;
    private final List<String> history = new ArrayList<>();

    private Set<String> withEdges = Set.of();
    private int formatVersion;
    private int nextId;

    /** A change that the two connectors must count alike, and the query that says which rows it touches. */
    record RowChange(Query touched, String statement, Function<String, String> newValue, String keptRows) {}

    RandomTables(SqlRunner sql, Session serac, Path root, Random random) {
        this.sql = sql;
        this.serac = serac;
        this.bundled = Session.builder(serac).setCatalog("iceberg").build();
        this.memory = Session.builder(serac).setCatalog("memory").build();
        this.root = root;
        this.random = random;
        this.grammar = new Grammar(random);
        this.dimensions = new RandomDimensions(random);
    }

    /** The statements that made the tables what they are. */
    List<String> history() {
        return history;
    }

    void recreate() {
        history.clear();
        both("DROP TABLE IF EXISTS t");
        double shareWithEdges = grammar.pick(List.of(0.0, 0.0, 0.3, 0.5, 1.0));
        withEdges = RandomColumn.ALL.stream()
                .filter(_ -> random.nextDouble() < shareWithEdges)
                .map(RandomColumn::name)
                .collect(toCollection(HashSet::new));
        formatVersion = random.nextInt(2, 4);
        nextId = 0;
        String create = RandomColumn.ALL.stream()
                .map(column -> column.name() + " " + column.type())
                .collect(joining(", ", "CREATE TABLE t (id bigint, ", ")"));
        sql.succeed(memory, create);
        change(serac, create + " WITH (format_version = %s)".formatted(formatVersion));
        repartition();
        for (int i = random.nextInt(2, 4); i > 0; i--) {
            insert();
        }
        rememberThePast();
        dimensions.create().forEach(this::both);
    }

    private void changeADimension() {
        RandomDimensions.Change change = dimensions.change();
        change(serac, change.statement());
        replaceCopy(change.table(), change.rowsAfterwards());
    }

    /** Makes one change, unless it is to existing rows: that one is returned, for the caller to check. */
    Optional<RowChange> changeSomething() {
        switch (random.nextInt(20)) {
            case 0, 1, 2, 3 -> insert();
            case 4, 5, 6, 7 -> {
                return Optional.of(delete());
            }
            case 8, 9 -> {
                return Optional.of(update());
            }
            case 10 -> deleteByEquality();
            case 11 -> repartition();
            case 12 -> widenAColumn();
            case 13 -> replaceAColumn();
            case 14 -> change(serac, grammar.pick(List.of("ALTER TABLE t EXECUTE optimize", "ANALYZE t")));
            default -> changeADimension();
        }
        return Optional.empty();
    }

    private void insert() {
        int count = random.nextInt(20) == 0 ? 2200 : grammar.pick(List.of(1, 8, 40, 40, 150));
        String insert = "INSERT INTO t (id, %s) SELECT id, %s FROM UNNEST(sequence(%s, %s)) z(id)"
                .formatted(
                        RandomColumn.ALL.stream().map(RandomColumn::name).collect(joining(", ")),
                        RandomColumn.ALL.stream().map(this::values).collect(joining(", ")),
                        nextId,
                        nextId + count - 1);
        nextId += count;
        sql.succeed(memory, insert);
        // The bundled connector writes every format and small row groups, but not every value at the edges.
        if (withEdges.isEmpty() && random.nextInt(3) > 0) {
            String format = grammar.pick(List.of("PARQUET", "PARQUET", "ORC", "AVRO"));
            change(serac, "ALTER TABLE t SET PROPERTIES format = '%s'".formatted(format));
            change(SeracQueryRunner.with(bundled, "iceberg.parquet_writer_row_group_max_row_count", "1000"), insert);
        } else {
            change(serac, insert);
        }
    }

    /** After a commit, so that the snapshot has the table's schema. */
    private void rememberThePast() {
        sql.succeed(memory, "DROP TABLE IF EXISTS past");
        sql.succeed(memory, "CREATE TABLE past AS SELECT * FROM t");
        String snapshot =
                sql.succeed(serac, "SELECT snapshot_id FROM \"t$refs\"").rows().getFirst();
        change(serac, "CREATE OR REPLACE VIEW past AS SELECT * FROM t FOR VERSION AS OF " + snapshot);
    }

    /** All of a column's values, or a short run of them, so that some files are constant, null or narrow. */
    private String values(RandomColumn column) {
        List<String> values = withEdges.contains(column.name()) ? column.allValues() : column.usual();
        if (random.nextInt(3) == 0) {
            int first = random.nextInt(values.size());
            values = values.subList(first, Math.min(first + random.nextInt(4), values.size()));
        }
        List<String> choices = new ArrayList<>(values);
        if (choices.isEmpty() || random.nextBoolean()) {
            choices.add("NULL");
        }
        return "ARRAY[%s][(id + %s) * %s %% 1009 %% %s + 1]"
                .formatted(
                        choices.stream()
                                .map(value -> "CAST(%s AS %s)".formatted(value, column.type()))
                                .collect(joining(", ")),
                        random.nextInt(1009),
                        random.nextInt(1, 1009),
                        choices.size());
    }

    private RowChange delete() {
        Sql condition = condition();
        return new RowChange(
                new Query(Sql.of("SELECT id FROM t WHERE ?", condition), false),
                "DELETE FROM t WHERE " + condition,
                Function.identity(),
                "NOT coalesce(%s, false)".formatted(condition));
    }

    private RowChange update() {
        Sql condition = condition();
        String column = grammar.pick(List.of("n", "s", "b", "ts"));
        Sql value = grammar.fill(
                null,
                switch (column) {
                    case "n" -> "CAST({INT} AS bigint)";
                    case "s" -> "CAST({TEXT} AS varchar)";
                    case "b" -> "{BOOL}";
                    default -> "CAST({@TS} - INTERVAL '1' HOUR AS timestamp(6))";
                },
                2);
        boolean merges = random.nextInt(3) == 0;
        return new RowChange(
                new Query(Sql.of("SELECT id, ? FROM t WHERE ?", value, condition), false),
                merges
                        ? ("MERGE INTO t USING (SELECT id source_id, %s v FROM t WHERE %s) ON id = source_id "
                                        + "WHEN MATCHED THEN UPDATE SET %s = v")
                                .formatted(value, condition, column)
                        : "UPDATE t SET %s = %s WHERE %s".formatted(column, value, condition),
                name -> name.equals(column) ? "if(%s, %s, %s)".formatted(condition, value, name) : name,
                "true");
    }

    /** Spares most rows, unless it may take whole partitions. */
    private Sql condition() {
        return random.nextInt(4) == 0
                ? grammar.fill(Kind.BOOL, "{k = 1|k IS NULL|c = 'a'|dt < '2024'|date(ts) = DATE '2024-03-10'}", 0)
                : Sql.of(
                        Kind.BOOL,
                        "(? AND id % 3 = " + random.nextInt(3) + ")",
                        List.of(grammar.expression(Kind.BOOL)));
    }

    Outcome apply(RowChange change) {
        rewriteCopy(change.newValue(), change.keptRows());
        history.add(change.statement());
        return sql.run(serac, change.statement());
    }

    private void deleteByEquality() {
        List<Long> ids = IntStream.range(0, 4)
                .mapToObj(_ -> (long) random.nextInt(nextId))
                .toList();
        try (TableBuilder table = TableBuilder.load(root, "t")) {
            table.commit(table.equalityDeletes(
                    List.of("id"), null, ids.stream().map(id -> row(id)).toList()));
        }
        history.add("-- equality deletes of the ids " + ids);
        rewriteCopy(Function.identity(), ids.stream().map(String::valueOf).collect(joining(", ", "id NOT IN (", ")")));
    }

    private void repartition() {
        change(serac, "ALTER TABLE t SET PROPERTIES partitioning = ARRAY[%s]".formatted(grammar.pick(PARTITIONINGS)));
    }

    private void widenAColumn() {
        String column = grammar.pick(WIDER_TYPES.keySet().stream().sorted().toList());
        String type = WIDER_TYPES.get(column);
        change(serac, "ALTER TABLE t ALTER COLUMN %s SET DATA TYPE %s".formatted(column, type));
        rewriteCopy(name -> name.equals(column) ? "CAST(%s AS %s)".formatted(name, type) : name, "true");
    }

    /** Gives a name to another field, so that whatever goes by names reads the wrong one. */
    private void replaceAColumn() {
        String column = grammar.pick(List.of("n", "x", "w", "bin"));
        String type = RandomColumn.ALL.stream()
                .filter(candidate -> candidate.name().equals(column))
                .findFirst()
                .orElseThrow()
                .type();
        String before = RandomColumn.ALL.stream()
                .map(RandomColumn::name)
                .takeWhile(name -> !name.equals(column))
                .toList()
                .getLast();
        change(serac, "ALTER TABLE t DROP COLUMN " + column);
        change(serac, "ALTER TABLE t ADD COLUMN fresh %s AFTER %s".formatted(type, before));
        change(serac, "ALTER TABLE t RENAME COLUMN fresh TO " + column);
        rewriteCopy(name -> name.equals(column) ? "CAST(NULL AS %s)".formatted(type) : name, "true");
    }

    /** The memory connector cannot change rows or columns. */
    private void rewriteCopy(Function<String, String> newValue, String keptRows) {
        String columns = Stream.concat(
                        Stream.of("id"), RandomColumn.ALL.stream().map(RandomColumn::name))
                .map(name -> newValue.apply(name) + " " + name)
                .collect(joining(", "));
        replaceCopy("t", "SELECT %s FROM t WHERE %s".formatted(columns, keptRows));
    }

    private void replaceCopy(String table, String rows) {
        sql.succeed(memory, "CREATE TABLE next AS " + rows);
        sql.succeed(memory, "DROP TABLE " + table);
        sql.succeed(memory, "ALTER TABLE next RENAME TO " + table);
    }

    private void both(String statement) {
        sql.succeed(memory, statement);
        change(serac, statement);
    }

    private void change(Session session, String statement) {
        history.add((session == serac ? "" : "/* bundled */ ") + statement);
        sql.succeed(session, statement);
    }
}
