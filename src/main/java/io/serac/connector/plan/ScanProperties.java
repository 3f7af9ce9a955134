package io.serac.connector.plan;

import com.google.inject.Inject;
import io.serac.connector.handle.SeracColumnHandle;
import io.serac.connector.handle.SeracTableHandle;
import io.serac.connector.session.SessionSettings;
import io.serac.connector.session.Shortcut;
import io.serac.expression.Column;
import io.serac.expression.Expressions;
import io.serac.manifest.ListedManifest;
import io.serac.manifest.ManifestCache;
import io.serac.metrics.Counters;
import io.serac.plan.Bucketing;
import io.serac.plan.PartitionLayout;
import io.serac.type.HiddenColumn;
import io.serac.type.TypeMapping;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTablePartitioning;
import io.trino.spi.connector.ConnectorTableProperties;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;

/** What the optimizer may assume of a scan's rows: the domains that they lie in, and how they are distributed. */
public final class ScanProperties {
    private final ManifestCache manifests;
    private final TypeMapping types;

    @Inject
    ScanProperties(ManifestCache manifests, TypeMapping types) {
        this.manifests = manifests;
        this.types = types;
    }

    public ConnectorTableProperties of(SeracTableHandle table) {
        if (table.spec().aggregation().isPresent()) {
            return new ConnectorTableProperties();
        }
        Schema schema = table.snapshot().schema();
        Map<ColumnHandle, Domain> domains = new LinkedHashMap<>();
        Expressions.domain(table.spec().filter()).forEach((fieldId, domain) -> {
            if (schema.asStruct().field(fieldId) != null) {
                domains.put(column(schema, fieldId), domain);
            }
        });
        return new ConnectorTableProperties(
                TupleDomain.withColumnDomains(domains),
                table.spec()
                        .bucketing()
                        .map(bucketing -> new ConnectorTablePartitioning(
                                SeracPartitioning.of(bucketing, schema),
                                bucketing.keys().stream()
                                        .map(key -> column(schema, key.fieldId()))
                                        .toList())),
                Optional.empty(),
                List.of());
    }

    /** Agrees to distribute the scan by those of the columns by which all of its files are bucketed alike. */
    public Optional<ConnectorTableHandle> applyPartitioning(
            ConnectorSession session,
            SeracTableHandle table,
            Optional<ConnectorPartitioningHandle> required,
            List<ColumnHandle> columns) {
        Schema schema = table.snapshot().schema();
        PartitionLayout current =
                table.shape().layout(table.snapshot().metadata().defaultSpecId());
        List<Bucketing.Key> keys = columns.stream()
                .flatMap(column -> ((SeracColumnHandle) column).expression() instanceof Column plain
                                && schema.asStruct().field(plain.fieldId()) != null
                        ? current.bucketKey(plain.fieldId()).stream()
                        : Stream.empty())
                .toList();
        if (keys.isEmpty()
                || table.spec().aggregation().isPresent()
                || isTargetOfRowChanges(table)
                || !Shortcut.BUCKET_EXECUTION.isOn(session)
                || !allFilesHave(keys, session, table)) {
            return Optional.empty();
        }
        Bucketing bucketing = new Bucketing(keys);
        if (required.isPresent()
                && (keys.size() != columns.size() || !required.get().equals(SeracPartitioning.of(bucketing, schema)))) {
            return Optional.empty();
        }
        return Optional.of(table.withSpec(table.spec().withBucketing(bucketing)));
    }

    /**
     * MERGE numbers the rows of its target and of its source, and the numbers collide if one task gives out both
     * (trinodb/trino#30639). An exchange above the target keeps them apart.
     */
    private static boolean isTargetOfRowChanges(SeracTableHandle table) {
        return table.columns().orElse(Set.of()).contains(SeracColumnHandle.of(HiddenColumn.MERGE_ROW_ID));
    }

    private boolean allFilesHave(List<Bucketing.Key> keys, ConnectorSession session, SeracTableHandle table) {
        return manifests
                .list(table.snapshot(), SessionSettings.planOptions(session).trustStatistics(), new Counters())
                .dataManifests()
                .stream()
                .mapToInt(ListedManifest::specId)
                .distinct()
                .allMatch(specId -> table.snapshot().metadata().spec(specId) != null
                        && keys.stream()
                                .allMatch(key -> table.shape().layout(specId).positionOf(key) >= 0));
    }

    private ColumnHandle column(Schema schema, int fieldId) {
        return SeracColumnHandle.of(schema.findField(fieldId), types);
    }
}
