package io.serac.connector.function;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.serac.catalog.LoadedTable;
import io.serac.manifest.TableSnapshot;
import io.serac.plan.TableShape;
import io.serac.storage.StorageAccess;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A call of {@code table_changes}. Only what a worker needs to read files travels; the range stays on the coordinator. */
public final class TableChangesHandle implements ConnectorTableFunctionHandle {
    private final StorageAccess access;
    private final TableShape shape;
    private final long lastFlush;
    private final @Nullable SnapshotRange range;

    /** The snapshots after {@code startSnapshotId}, up to and including {@code end}. */
    record SnapshotRange(LoadedTable table, long startSnapshotId, TableSnapshot end) {}

    @JsonCreator
    public TableChangesHandle(
            @JsonProperty("access") StorageAccess access,
            @JsonProperty("shape") TableShape shape,
            @JsonProperty("lastFlush") long lastFlush) {
        this(access, shape, lastFlush, null);
    }

    TableChangesHandle(StorageAccess access, TableShape shape, long lastFlush, @Nullable SnapshotRange range) {
        this.access = access;
        this.shape = shape;
        this.lastFlush = lastFlush;
        this.range = range;
    }

    @JsonProperty("access")
    public StorageAccess access() {
        return access;
    }

    @JsonProperty("shape")
    public TableShape shape() {
        return shape;
    }

    /** When the coordinator's caches were last flushed. */
    @JsonProperty("lastFlush")
    public long lastFlush() {
        return lastFlush;
    }

    public Optional<ConnectorTableCredentials> credentials() {
        return range().table().credentials();
    }

    SnapshotRange range() {
        return requireNonNull(range, "Only the coordinator has the range of snapshots");
    }
}
