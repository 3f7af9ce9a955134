package io.serac.connector.catalog;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.stream.Collectors.joining;

import com.google.inject.Inject;
import io.trino.spi.catalog.CatalogName;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.Optional;

/**
 * {@code system.scans}: one row for each recent scan. It is a view, because only the coordinator knows which tables the
 * user may read, and only the workers know what they read. Its tables are in {@code io.serac.connector.history}.
 */
public final class ScansView {
    public static final SchemaTableName NAME = new SchemaTableName("system", "scans");

    private static final List<Output> OUTPUTS = List.of(
            planned("query_id", VARCHAR),
            planned("query_start", TIMESTAMP_TZ_MILLIS),
            planned("user", VARCHAR),
            planned("source", VARCHAR),
            planned("table_schema", VARCHAR),
            planned("table_name", VARCHAR),
            planned("aggregated", BOOLEAN),
            plannedOrCounted("files_from_metadata"),
            counted("files_from_deletes"),
            counted("files_from_summaries"),
            counted("files_read"),
            plannedOrCounted("files_skipped"),
            counted("bytes_read"),
            reason("reason", "summary_too_large"),
            reason("reason_detail", "A file has too many groups for its summary to be cached."));

    private final ConnectorViewDefinition definition;

    /** @param sql an aggregate over the scan's plan {@code p} and its work {@code w} on each node */
    private record Output(String name, Type type, String sql) {}

    @Inject
    ScansView(CatalogName catalog) {
        definition = new ConnectorViewDefinition(
                "SELECT %s FROM scan_plans p LEFT JOIN scan_work w ON p.scan_id = w.scan_id GROUP BY p.scan_id"
                        .formatted(OUTPUTS.stream()
                                .map(output -> "%s AS \"%s\"".formatted(output.sql(), output.name()))
                                .collect(joining(", "))),
                Optional.of(catalog.toString()),
                Optional.of(NAME.getSchemaName()),
                OUTPUTS.stream()
                        .map(output -> new ConnectorViewDefinition.ViewColumn(
                                output.name(), output.type().getTypeId(), Optional.empty()))
                        .toList(),
                Optional.of("Recent scans, how their files were answered, and why no summaries were used"),
                /* owner= */ Optional.empty(),
                /* runAsInvoker= */ true,
                List.of());
    }

    public ConnectorViewDefinition definition() {
        return definition;
    }

    private static Output planned(String name, Type type) {
        return new Output(name, type, "any_value(p.\"%s\")".formatted(name));
    }

    /** Only a worker learns that a summary is too large. */
    private static Output reason(String name, String ifTooLarge) {
        return new Output(
                name,
                VARCHAR,
                "IF(any_value(p.reason) IS NULL AND sum(w.summaries_too_large) > 0, '%s', %s)"
                        .formatted(ifTooLarge, planned(name, VARCHAR).sql()));
    }

    private static Output counted(String name) {
        return new Output(name, BIGINT, "coalesce(sum(w.%s), 0)".formatted(name));
    }

    private static Output plannedOrCounted(String name) {
        return new Output(
                name,
                BIGINT,
                planned(name, BIGINT).sql() + " + " + counted(name).sql());
    }
}
