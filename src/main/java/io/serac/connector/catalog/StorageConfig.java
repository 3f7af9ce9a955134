package io.serac.connector.catalog;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.Duration;
import io.airlift.units.MinDuration;
import java.util.concurrent.TimeUnit;

/** The settings about users who have their own rights to storage. */
public final class StorageConfig {
    private Duration userTtl = new Duration(10, TimeUnit.MINUTES);
    private boolean hdfsImpersonation;

    @MinDuration("1s")
    public Duration getUserTtl() {
        return userTtl;
    }

    @Config("serac.cache.user-ttl")
    @ConfigDescription("The longest that data cached for one user is used before storage is asked for it again")
    public StorageConfig setUserTtl(Duration userTtl) {
        this.userTtl = userTtl;
        return this;
    }

    public boolean isHdfsImpersonation() {
        return hdfsImpersonation;
    }

    /** Trino's HDFS library reads this too, into a class that its own class loader hides. */
    @Config("hive.hdfs.impersonation.enabled")
    public StorageConfig setHdfsImpersonation(boolean hdfsImpersonation) {
        this.hdfsImpersonation = hdfsImpersonation;
        return this;
    }
}
