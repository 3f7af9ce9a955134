package io.serac.connector.maintenance;

import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;

import com.google.inject.Inject;
import io.serac.catalog.LoadedTable;
import io.serac.connector.handle.SeracTableHandle;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SaveMode;
import io.trino.spi.session.PropertyMetadata;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.SnapshotRef;

/** The statements on branches. */
public final class Branches {
    private static final String SNAPSHOT_ID = "snapshot_id";

    public static final List<PropertyMetadata<?>> PROPERTIES =
            List.of(PropertyMetadata.longProperty(SNAPSHOT_ID, "The snapshot at which the branch starts", null, false));

    private final Maintenance maintenance;

    @Inject
    Branches(Maintenance maintenance) {
        this.maintenance = maintenance;
    }

    public void createBranch(
            ConnectorSession session,
            ConnectorTableHandle handle,
            String branch,
            Optional<String> fromBranch,
            SaveMode mode,
            Map<String, Object> properties) {
        LoadedTable table = SeracTableHandle.from(handle).table();
        Optional<Long> snapshotId = Optional.ofNullable((Long) properties.get(SNAPSHOT_ID));
        if (snapshotId.isPresent() && fromBranch.isPresent()) {
            throw new TrinoException(
                    INVALID_ARGUMENTS, "A branch starts either FROM another or at a snapshot_id, not both");
        }
        Optional<Long> start = snapshotId.or(
                () -> Optional.ofNullable(table.metadata().ref(fromBranch.orElse(SnapshotRef.MAIN_BRANCH)))
                        .map(SnapshotRef::snapshotId));
        maintenance.references().createBranch(session, table, branch, start, mode == SaveMode.REPLACE);
    }

    public void dropBranch(ConnectorSession session, ConnectorTableHandle handle, String branch) {
        maintenance
                .references()
                .dropBranch(session, SeracTableHandle.from(handle).table(), branch);
    }

    public void fastForwardBranch(ConnectorSession session, ConnectorTableHandle handle, String branch, String target) {
        maintenance
                .references()
                .fastForward(session, SeracTableHandle.from(handle).table(), branch, target);
    }
}
