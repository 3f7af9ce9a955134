package io.serac.connector.catalog;

/** The values of {@code iceberg.catalog.type}. */
public enum CatalogType {
    HIVE_METASTORE,
    GLUE,
    REST,
    JDBC,
    HADOOP
}
