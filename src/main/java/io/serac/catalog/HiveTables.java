package io.serac.catalog;

import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.ConnectorIdentity;

/** The tables of Hive's own kind that a metastore holds beside its Iceberg tables. */
public interface HiveTables {
    /** Refuses any table whose rows are not simply the Parquet, ORC or Avro files in its folders. */
    HiveTable load(ConnectorIdentity user, SchemaTableName name);

    /** An Iceberg table that takes the Hive table's name and folder when it is committed, unless that has changed. */
    PendingTable newMigration(ConnectorIdentity user, HiveTable source, TableDefinition definition);
}
