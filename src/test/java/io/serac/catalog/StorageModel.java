package io.serac.catalog;

import static io.trino.testing.TestingNames.randomNameSuffix;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.catalog.FaultyDriver.Fault;
import io.serac.storage.Locations;
import io.trino.testing.QueryFailedException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The tables of {@link TestStorageModel}, what each of their snapshots holds, and the steps that change them. */
final class StorageModel {
    private static final int MAX_TABLES = 6;
    private static final int MAX_SNAPSHOTS = 4;
    private static final List<Fault> FAULTS =
            List.of(new Fault("40001", false), new Fault("40003", true), new Fault("08006", false));
    // What a statement may be refused for
    private static final Pattern REFUSALS = Pattern.compile(
            "injected|read-only|Cannot delete files of table|also holds another table|non-empty location"
                    + "|Cannot import|File already exists|already has a|does not exist in table|has no tag|Branch .* does not exist");

    private final SharedStorage lake;
    private final Random random;
    private final String root;
    private final List<String> catalogs;
    private final List<ModelTable> tables = new ArrayList<>();
    private final List<String> vacatedFolders = new ArrayList<>();
    private final List<String> history = new ArrayList<>();
    private int serial;

    private static final class ModelTable {
        final String catalog;
        final String folder;
        final boolean isCopy;
        String name;
        List<Integer> rows = List.of();
        Map<Long, List<Integer>> snapshots = new HashMap<>();

        ModelTable(String catalog, String name, String folder, boolean isCopy) {
            this.catalog = catalog;
            this.name = name;
            this.folder = folder;
            this.isCopy = isCopy;
        }

        String metadataTable(String kind) {
            return "%s.test.\"%s$%s\"".formatted(catalog, name, kind);
        }

        @Override
        public String toString() {
            return catalog + ".test." + name;
        }
    }

    StorageModel(SharedStorage lake, long seed) {
        this.lake = lake;
        this.random = new Random(seed);
        String run = randomNameSuffix();
        this.root = "local:///model_" + run;
        this.catalogs = List.of("left_" + run, "right_" + run);
        catalogs.forEach(catalog -> lake.addJdbcCatalog(catalog, Map.of()));
    }

    String history() {
        return String.join("\n", history);
    }

    void step() {
        if (tables.size() < 2) {
            create();
        } else {
            ModelTable table = pick(tables);
            boolean isFull = tables.size() >= MAX_TABLES;
            switch (random.nextInt(12)) {
                case 0, 1, 2 -> {
                    if (isFull) {
                        remove(table);
                    } else {
                        pick(List.<Runnable>of(
                                        this::create,
                                        this::create,
                                        () -> register(table, false),
                                        () -> register(table, true)))
                                .run();
                    }
                }
                case 3 -> remove(table);
                case 4, 5 -> importFile(table);
                case 6 -> alter(table);
                case 7, 8 -> maintain(table);
                default -> {
                    if (table.snapshots.size() > MAX_SNAPSHOTS && !table.isCopy) {
                        maintain(table);
                    } else {
                        changeRows(table);
                    }
                }
            }
        }
        checkAll();
    }

    private void create() {
        String name = "t" + ++serial;
        String folder = random.nextInt(4) == 0 && !vacatedFolders.isEmpty() ? pick(vacatedFolders) : newFolder(name);
        ModelTable table = new ModelTable(pick(catalogs), name, folder, false);
        List<String> properties = new ArrayList<>(
                List.of("location = '%s'".formatted(folder), "format_version = " + (2 + random.nextInt(2))));
        if (random.nextInt(3) == 0) {
            properties.add("data_location = '%s'".formatted(dataFolder()));
        }
        if (random.nextBoolean()) {
            properties.add("delete_after_commit_enabled = true, max_previous_versions = 1");
        }
        if (random.nextInt(8) == 0) {
            properties.add("extra_properties = MAP(ARRAY['gc.enabled'], ARRAY['false'])");
        }
        if (run(
                table,
                "CREATE TABLE %s WITH (%s) AS SELECT %s id".formatted(table, String.join(", ", properties), serial))) {
            add(table, List.of(serial));
        }
    }

    /** A second name for the table, or a name for a copy of its folder. */
    private void register(ModelTable source, boolean copies) {
        String name = "t" + ++serial;
        String file = Locations.name((String) lake.column("SELECT max_by(file, regexp_extract(file, '[^/]*$')) FROM "
                        + source.metadataTable("metadata_log_entries"))
                .getFirst());
        String folder = copies ? newFolder(name) : source.folder;
        if (copies) {
            history.add("-- copy %s to %s".formatted(source.folder, folder));
            lake.copy(source.folder, folder);
        }
        ModelTable table = new ModelTable(pick(catalogs), name, folder, copies || source.isCopy);
        if (run(
                table,
                "CALL %s.system.register_table('test', '%s', '%s', '%s')"
                        .formatted(table.catalog, name, folder, file))) {
            table.snapshots.putAll(source.snapshots);
            add(table, source.rows);
        }
    }

    private void remove(ModelTable table) {
        if (run(
                table,
                random.nextInt(4) == 0
                        ? "CALL %s.system.unregister_table('test', '%s')".formatted(table.catalog, table.name)
                        : "DROP TABLE " + table)) {
            tables.remove(table);
            vacatedFolders.add(table.folder);
        }
    }

    /** Imports a loose file from any table's folder, or a file of another table. */
    private void importFile(ModelTable table) {
        ModelTable other = pick(tables);
        String file;
        if (random.nextBoolean() || other.isCopy) {
            file = "%s/data/export/part-%s.parquet"
                    .formatted(pick(List.of(root, table.folder, other.folder)), ++serial);
            lake.writeRow(file, serial);
        } else {
            List<Object> files = lake.column(
                    "SELECT file_path FROM %s WHERE content = 0 ORDER BY 1".formatted(other.metadataTable("files")));
            if (files.isEmpty()) {
                return;
            }
            file = (String) pick(files);
        }
        if (run(table, "ALTER TABLE %s EXECUTE add_files('%s', 'PARQUET')".formatted(table, file))) {
            List<Integer> before = table.rows;
            adopt(table, ids("SELECT id FROM " + table));
            assertThat(table.rows).containsAll(before).hasSizeGreaterThan(before.size());
        }
    }

    private void changeRows(ModelTable table) {
        int id = ++serial;
        int second = ++serial;
        int victim = table.rows.isEmpty() ? 0 : pick(table.rows);
        Stream<Integer> rows = table.rows.stream();
        switch (random.nextInt(7)) {
            case 0, 1 ->
                change(
                        table,
                        "INSERT INTO %s (id) VALUES %s, %s".formatted(table, id, second),
                        Stream.concat(rows, Stream.of(id, second)));
            case 2 ->
                change(
                        table,
                        "DELETE FROM %s WHERE id = %s".formatted(table, victim),
                        rows.filter(row -> row != victim));
            case 3 ->
                change(
                        table,
                        "UPDATE %s SET id = %s WHERE id = %s".formatted(table, id, victim),
                        rows.map(row -> row == victim ? id : row));
            case 4 -> change(table, "TRUNCATE TABLE " + table, Stream.empty());
            case 5 -> change(table, "CREATE OR REPLACE TABLE %s AS SELECT %s id".formatted(table, id), Stream.of(id));
            default -> change(table, "INSERT INTO %s @ side (id) VALUES %s".formatted(table, id), rows);
        }
    }

    private void alter(ModelTable table) {
        String name = "t" + ++serial;
        if (random.nextInt(6) == 0) {
            if (run(table, "ALTER TABLE %s RENAME TO %s.test.%s".formatted(table, table.catalog, name))) {
                table.name = name;
            }
            return;
        }
        change(
                table,
                pick(List.of(
                                "CREATE OR REPLACE BRANCH side IN TABLE %s",
                                "CREATE OR REPLACE BRANCH side IN TABLE %s",
                                "DROP BRANCH IF EXISTS side IN TABLE %s",
                                "ALTER TABLE %s EXECUTE create_tag(name => 'kept')",
                                "ALTER TABLE %s EXECUTE drop_tag(name => 'kept')",
                                "ALTER TABLE %s ADD COLUMN " + name + " varchar",
                                "ALTER TABLE %s SET PROPERTIES data_location = '" + dataFolder() + "'"))
                        .formatted(table),
                table.rows.stream());
    }

    private void maintain(ModelTable table) {
        String references = "SELECT name || CAST(snapshot_id AS varchar) FROM %s WHERE name <> 'main'"
                .formatted(table.metadataTable("refs"));
        List<Object> before = lake.column("SELECT snapshot_id FROM " + table.metadataTable("refs"));
        List<Object> sideReferences = lake.column(references);
        String procedure = pick(List.of(
                "expire_snapshots(retention_threshold => '0s')",
                "expire_snapshots(retention_threshold => '0s', retain_last => 2)",
                "remove_orphan_files(retention_threshold => '0s')",
                "remove_orphan_files(retention_threshold => '0s')",
                pick(List.of("optimize", "optimize_manifests"))));
        change(table, "ALTER TABLE %s EXECUTE %s".formatted(table, procedure), table.rows.stream());
        assertThat(List.<Object>copyOf(table.snapshots.keySet())).containsAll(before);
        assertThat(lake.column(references)).containsExactlyInAnyOrderElementsOf(sideReferences);
    }

    private void change(ModelTable table, String sql, Stream<Integer> rowsAfter) {
        if (run(table, sql)) {
            adopt(table, rowsAfter.toList());
        }
    }

    private void add(ModelTable table, List<Integer> rows) {
        tables.add(table);
        adopt(table, rows);
    }

    /** Takes in the snapshots that a statement added to its own table, and forgets those that it expired. */
    private void adopt(ModelTable table, List<Integer> rows) {
        table.rows = rows.stream().sorted().toList();
        List<Object> snapshots = lake.column("SELECT snapshot_id FROM " + table.metadataTable("snapshots"));
        table.snapshots.keySet().retainAll(snapshots);
        snapshots.forEach(id -> table.snapshots.computeIfAbsent(
                (Long) id, _ -> ids("SELECT id FROM %s FOR VERSION AS OF %s".formatted(table, id))));
    }

    /** Whether the statement took effect. One in six meets a fault, if it commits. */
    private boolean run(ModelTable table, String sql) {
        String url = lake.url(table.catalog);
        Fault fault = random.nextInt(6) == 0 ? pick(FAULTS) : null;
        history.add(sql + (fault == null ? "" : " -- " + fault));
        if (fault != null) {
            FaultyDriver.failNextCommit(url, fault);
        }
        try {
            lake.run(sql);
            return true;
        } catch (QueryFailedException e) {
            history.add("-- " + e.getMessage());
            assertThat(e.getMessage()).containsPattern(REFUSALS);
            return fault != null && fault.isApplied() && e.getMessage().contains("injected");
        } finally {
            FaultyDriver.heal(url);
        }
    }

    private void checkAll() {
        Map<String, List<Integer>> expected = new TreeMap<>();
        for (ModelTable table : tables) {
            expected.put(table.toString(), table.rows);
            table.snapshots.forEach((id, rows) -> expected.put(table + " FOR VERSION AS OF " + id, rows));
        }
        if (expected.isEmpty()) {
            return;
        }
        catalogs.forEach(catalog -> lake.run("CALL %s.system.flush_caches()".formatted(catalog)));
        Map<String, List<Integer>> actual = new TreeMap<>();
        expected.keySet().forEach(version -> actual.put(version, new ArrayList<>()));
        lake.runner()
                .execute(expected.keySet().stream()
                        .map("SELECT '%1$s', id FROM %1$s"::formatted)
                        .collect(joining(" UNION ALL ")))
                .forEach(row -> actual.get((String) row.getField(0)).add((Integer) row.getField(1)));
        actual.values().forEach(Collections::sort);
        assertThat(actual).isEqualTo(expected);
    }

    /** A folder of its own, or one inside another table's. */
    private String newFolder(String name) {
        return (tables.isEmpty() || random.nextInt(3) > 0 ? root : pick(tables).folder) + "/" + name;
    }

    private String dataFolder() {
        return tables.isEmpty() || random.nextBoolean()
                ? root + "/shared"
                : pick(tables).folder + pick(List.of("/data", "/guests"));
    }

    private List<Integer> ids(String sql) {
        return lake.column(sql).stream().map(Integer.class::cast).sorted().toList();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
