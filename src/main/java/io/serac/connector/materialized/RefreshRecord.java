package io.serac.connector.materialized;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import io.airlift.json.JsonCodec;
import io.airlift.log.Logger;
import io.serac.catalog.MaterializedView;
import io.trino.spi.connector.SchemaTableName;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * What a refresh read. It lies in the summary of the storage table's snapshot, and so changes together with the rows:
 * once as the bundled connector reads it, and once as this record's JSON, which says more.
 *
 * @param definition the fingerprint of the materialized view's own query
 * @param views the views and materialized views that the query went through
 * @param hasUnknownInputs whether the rows depend on something whose changes cannot be seen
 */
public record RefreshRecord(
        int version,
        Instant startTime,
        String definition,
        List<SourceVersion> tables,
        List<ViewVersion> views,
        boolean hasUnknownInputs) {
    static final int VERSION = 1;

    private static final Logger log = Logger.get(RefreshRecord.class);
    private static final String RECORD = "serac.refresh";
    private static final String TABLES = "dependsOnTables";
    private static final String TABLE_FUNCTIONS = "dependsOnTableFunctions";
    private static final String NON_DETERMINISTIC = "dependsOnNonDeterministicFunctions";
    private static final String START_TIME = "trino-query-start-time";
    private static final String UNKNOWN_TABLE = "UNKNOWN";
    // Old releases of Trino put the catalog first
    private static final Pattern TABLE = Pattern.compile("(?:[^.=]+\\.)?([^.=]+)\\.([^.=]+)=(-?\\d*)");
    private static final CharMatcher SEPARATORS = CharMatcher.anyOf(".,=");
    private static final JsonCodec<RefreshRecord> CODEC = JsonCodec.jsonCodec(RefreshRecord.class);

    public record ViewVersion(String schema, String view, String definition) {
        SchemaTableName name() {
            return new SchemaTableName(schema, view);
        }
    }

    public RefreshRecord {
        tables = List.copyOf(tables);
        views = List.copyOf(views);
    }

    /** Empty unless the storage table's rows are those of a refresh of this definition. */
    static Optional<RefreshRecord> of(MaterializedView view, TableMetadata storage) {
        Snapshot snapshot = storage.currentSnapshot();
        if (snapshot == null || snapshot.summary() == null) {
            return Optional.empty();
        }
        String definition = view.definition().fingerprint();
        String json = snapshot.summary().get(RECORD);
        try {
            if (json == null) {
                return ofBundledConnector(snapshot, definition);
            }
            RefreshRecord record = CODEC.fromJson(json);
            if (record.version() != VERSION) {
                log.warn(
                        "Materialized view %s counts as stale: its %s has version %s",
                        view.name(), RECORD, record.version());
                return Optional.empty();
            }
            return Optional.of(record).filter(_ -> record.definition().equals(definition));
        } catch (IllegalArgumentException | DateTimeException e) {
            log.warn("Materialized view %s counts as stale: its last refresh left an unreadable record", view.name());
            return Optional.empty();
        }
    }

    /** The snapshot's summary. The engine tells only at the end whether the query called such functions. */
    Map<String, String> toSummary(boolean hasForeignTables, boolean hasTableFunctions, boolean isNonDeterministic) {
        boolean hasUnknown = hasUnknownInputs || hasForeignTables || hasTableFunctions || isNonDeterministic;
        String sources = Stream.concat(
                        tables.stream().map(RefreshRecord::forBundledConnector),
                        hasForeignTables ? Stream.of(UNKNOWN_TABLE) : Stream.empty())
                .distinct()
                .collect(Collectors.joining(","));
        return Map.of(
                RECORD,
                CODEC.toJson(new RefreshRecord(version, startTime, definition, tables, views, hasUnknown)),
                TABLES,
                sources,
                TABLE_FUNCTIONS,
                Boolean.toString(hasTableFunctions),
                NON_DETERMINISTIC,
                Boolean.toString(isNonDeterministic || hasUnknownInputs),
                START_TIME,
                startTime.toString());
    }

    /** It would watch the main branch for any reference, and cannot parse the other cases. */
    private static String forBundledConnector(SourceVersion table) {
        return table.snapshotId()
                .filter(_ -> table.reference().isEmpty() && SEPARATORS.matchesNoneOf(table.schema() + table.table()))
                .map(id -> table.name() + "=" + id)
                .orElse(UNKNOWN_TABLE);
    }

    private static Optional<RefreshRecord> ofBundledConnector(Snapshot snapshot, String definition) {
        Map<String, String> summary = snapshot.summary();
        boolean hasUnknown = Boolean.parseBoolean(summary.get(TABLE_FUNCTIONS))
                || Boolean.parseBoolean(summary.get(NON_DETERMINISTIC));
        List<SourceVersion> tables = new ArrayList<>();
        for (String entry : Splitter.on(',').omitEmptyStrings().split(summary.getOrDefault(TABLES, ""))) {
            Matcher table = TABLE.matcher(entry);
            if (table.matches()) {
                tables.add(new SourceVersion(
                        table.group(1),
                        table.group(2),
                        Optional.ofNullable(Longs.tryParse(table.group(3))),
                        Optional.empty(),
                        Optional.empty(),
                        Optional.empty()));
            } else {
                hasUnknown = true;
            }
        }
        if (tables.isEmpty() && !hasUnknown) {
            return Optional.empty();
        }
        Instant start = Optional.ofNullable(summary.get(START_TIME))
                .map(Instant::parse)
                .orElseGet(() -> Instant.ofEpochMilli(snapshot.timestampMillis()));
        return Optional.of(new RefreshRecord(VERSION, start, definition, tables, List.of(), hasUnknown));
    }
}
