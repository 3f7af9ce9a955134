package io.serac.connector.maintenance;

import static io.trino.plugin.base.session.PropertyMetadataUtil.durationProperty;
import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;

import io.airlift.units.Duration;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** The least age at which a procedure may delete something. */
enum MinimumRetention {
    SNAPSHOTS(
            "expire_snapshots_min_retention",
            MaintenanceConfig.EXPIRE_SNAPSHOTS_MIN_RETENTION,
            MaintenanceConfig::getExpireSnapshotsMinRetention),
    ORPHAN_FILES(
            "remove_orphan_files_min_retention",
            MaintenanceConfig.REMOVE_ORPHAN_FILES_MIN_RETENTION,
            MaintenanceConfig::getRemoveOrphanFilesMinRetention);

    static final PropertyMetadata<Duration> THRESHOLD = durationProperty(
            "retention_threshold", "Keep whatever is younger than this", new Duration(7, TimeUnit.DAYS), false);

    private final String sessionProperty;
    private final String catalogProperty;
    private final Function<MaintenanceConfig, Duration> configured;

    MinimumRetention(String sessionProperty, String catalogProperty, Function<MaintenanceConfig, Duration> configured) {
        this.sessionProperty = sessionProperty;
        this.catalogProperty = catalogProperty;
        this.configured = configured;
    }

    PropertyMetadata<Duration> sessionProperty(MaintenanceConfig config) {
        return durationProperty(
                sessionProperty, "The shortest retention_threshold allowed", configured.apply(config), false);
    }

    /** The time before which things may be deleted. */
    Instant cutoff(ConnectorSession session, ProcedureCall call) {
        Duration retention = call.required(THRESHOLD.getName(), Duration::valueOf);
        Duration minimum = session.getProperty(sessionProperty, Duration.class);
        if (retention.compareTo(minimum) < 0) {
            throw new TrinoException(
                    INVALID_PROCEDURE_ARGUMENT,
                    ("Retention specified (%s) is shorter than the minimum retention configured in the system (%s). "
                                    + "The catalog property %s and the session property %s change the minimum")
                            .formatted(retention, minimum, catalogProperty, sessionProperty));
        }
        return session.getStart().minusMillis(retention.toMillis());
    }
}
