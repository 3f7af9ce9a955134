package io.serac.connector.materialized;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.Duration;
import jakarta.validation.constraints.Min;
import java.util.concurrent.TimeUnit;

public final class MaterializedViewConfig {
    private boolean incrementalRefresh = true;
    private int maxSnapshotsToExpire = 200;
    private Duration snapshotRetention = new Duration(4, TimeUnit.HOURS);

    public boolean isIncrementalRefresh() {
        return incrementalRefresh;
    }

    @Config("iceberg.incremental-refresh-enabled")
    @ConfigDescription("Refresh a materialized view from appended rows alone, where that gives the same result")
    public MaterializedViewConfig setIncrementalRefresh(boolean incrementalRefresh) {
        this.incrementalRefresh = incrementalRefresh;
        return this;
    }

    @Min(0)
    public int getMaxSnapshotsToExpire() {
        return maxSnapshotsToExpire;
    }

    @Config("iceberg.materialized-views.refresh-max-snapshots-to-expire")
    @ConfigDescription("Most snapshots of its storage table that one refresh expires")
    public MaterializedViewConfig setMaxSnapshotsToExpire(int maxSnapshotsToExpire) {
        this.maxSnapshotsToExpire = maxSnapshotsToExpire;
        return this;
    }

    public Duration getSnapshotRetention() {
        return snapshotRetention;
    }

    @Config("iceberg.materialized-views.refresh-snapshot-retention-period")
    @ConfigDescription("Age at which a refresh expires a snapshot of its storage table")
    public MaterializedViewConfig setSnapshotRetention(Duration snapshotRetention) {
        this.snapshotRetention = snapshotRetention;
        return this;
    }
}
