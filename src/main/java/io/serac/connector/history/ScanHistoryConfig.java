package io.serac.connector.history;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import jakarta.validation.constraints.Min;

/** The size of the {@link ScanHistory}. */
public class ScanHistoryConfig {
    private int maxScans = 10_000;

    @Min(0)
    public int getMaxScans() {
        return maxScans;
    }

    @Config("serac.scan-history.max-scans")
    @ConfigDescription("How many recent scans system.scans lists")
    public ScanHistoryConfig setMaxScans(int maxScans) {
        this.maxScans = maxScans;
        return this;
    }
}
