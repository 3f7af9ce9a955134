package io.serac.connector.lookup;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;

/** The default of {@link LookupSettings}. */
public class LookupConfig {
    private long maxRows = 2_000_000;

    @Min(0)
    @Max(LookupSettings.MOST_ROWS)
    public long getMaxRows() {
        return maxRows;
    }

    @Config("serac.lookup.max-rows")
    @ConfigDescription(LookupSettings.MAX_ROWS_DESCRIPTION)
    public LookupConfig setMaxRows(long maxRows) {
        this.maxRows = maxRows;
        return this;
    }
}
