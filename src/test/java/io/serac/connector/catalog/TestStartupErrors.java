package io.serac.connector.catalog;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.connector.SeracConnectorFactory;
import io.trino.spi.TrinoException;
import io.trino.testing.TestingConnectorContext;
import java.util.Map;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class TestStartupErrors {
    @Test
    void namesADriverInFull() {
        assertFailure(Map.of(
                        "iceberg.catalog.type", "jdbc",
                        "iceberg.jdbc-catalog.driver-class", "org.sqlite.Jdbc",
                        "iceberg.jdbc-catalog.connection-url", "jdbc:sqlite::memory:",
                        "iceberg.jdbc-catalog.catalog-name", "lake",
                        "iceberg.jdbc-catalog.default-warehouse-dir", "local:///"))
                .hasMessageContaining(
                        "the driver org.sqlite.Jdbc. Serac includes org.postgresql.Driver and org.sqlite.JDBC");
    }

    @ParameterizedTest
    @CsvSource({
        "local.location, fs.local.enabled",
        "s3.region, fs.s3.enabled",
        "gcs.project-id, fs.gcs.enabled",
        "azure.auth-type, fs.azure.enabled",
        "hive.hdfs.impersonation.enabled, fs.hadoop.enabled",
        "fs.cache.directories, fs.cache.enabled"
    })
    void namesTheSwitchThatASettingNeeds(String setting, String needed) {
        assertFailure(Map.of(
                        "iceberg.catalog.type", "hadoop", "iceberg.catalog.warehouse", "local:///", setting, "true"))
                .hasMessage("%s has no effect without %s=true", setting, needed);
    }

    private static AbstractThrowableAssert<?, ? extends Throwable> assertFailure(Map<String, String> properties) {
        return assertThatThrownBy(() ->
                        new SeracConnectorFactory(_ -> {}).create("lake", properties, new TestingConnectorContext()))
                .isInstanceOf(TrinoException.class);
    }
}
