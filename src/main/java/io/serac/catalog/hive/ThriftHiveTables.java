package io.serac.catalog.hive;

import static io.serac.error.SeracErrorCode.ICEBERG_COMMIT_ERROR;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import io.serac.catalog.HiveTable;
import io.serac.catalog.HiveTables;
import io.serac.catalog.MetastorePointer;
import io.serac.catalog.PendingTable;
import io.serac.catalog.PointerOperations;
import io.serac.catalog.PointerStore;
import io.serac.catalog.StorageFiles;
import io.serac.catalog.TableDefinition;
import io.serac.catalog.TableMetadataFiles;
import io.serac.storage.Locations;
import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import io.trino.hive.thrift.metastore.Table;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.security.ConnectorIdentity;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Reads Hive tables from a Hive Metastore, and turns their entries into those of Iceberg tables. */
record ThriftHiveTables(
        HiveMetastore metastore, ThriftConnections connections, HiveSettings settings, TableMetadataFiles files)
        implements HiveTables {
    private static final int PARTITION_BATCH_SIZE = 100;

    /** Hudi and symbolic links have Parquet's serializer, and input formats of their own. */
    private static final Map<String, FileFormat> INPUT_FORMATS = Map.of(
            "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat", FileFormat.PARQUET,
            "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat", FileFormat.ORC,
            "org.apache.hadoop.hive.ql.io.avro.AvroContainerInputFormat", FileFormat.AVRO);

    @Override
    public HiveTable load(ConnectorIdentity user, SchemaTableName name) {
        return describe(user, name, entry(user, name));
    }

    @Override
    public PendingTable newMigration(ConnectorIdentity user, HiveTable source, TableDefinition definition) {
        return PointerOperations.create(
                source.name(),
                new MetastorePointer(new Migration(source), files, user, source.name()),
                definition,
                source.location(),
                StorageFiles.files(files.storage().fileSystem(user), source.location()),
                files.storage(),
                user);
    }

    private Table entry(ConnectorIdentity user, SchemaTableName name) {
        return metastore.find(user, name).orElseThrow(() -> new TableNotFoundException(name));
    }

    private HiveTable describe(ConnectorIdentity user, SchemaTableName name, Table entry) {
        if (HiveEntries.isIceberg(entry)) {
            throw refusal(name, "it is already an Iceberg table");
        }
        if (!List.of("MANAGED_TABLE", HiveEntries.EXTERNAL_TYPE).contains(entry.getTableType())) {
            throw refusal(name, "it is a " + entry.getTableType());
        }
        if (HiveEntries.parameter(entry, "transactional")
                .filter(Boolean::parseBoolean)
                .isPresent()) {
            throw refusal(name, "it is transactional");
        }
        HiveEntries.parameter(entry, "spark.sql.sources.provider")
                .filter(provider -> provider.equalsIgnoreCase("delta") || provider.equalsIgnoreCase("hudi"))
                .or(() -> HiveEntries.parameter(entry, HiveEntries.TABLE_TYPE))
                .ifPresent(format -> {
                    throw refusal(name, "it is a %s table".formatted(format));
                });
        HiveTable.Folder whole = folder(name, List.of(), entry.getSd());
        return new HiveTable(
                name,
                fields(entry.getSd().getCols()),
                fields(entry.getPartitionKeys()),
                whole.location(),
                whole.format(),
                Map.copyOf(requireNonNullElse(entry.getParameters(), Map.of())),
                entry.getPartitionKeysSize() == 0 ? List.of(whole) : partitions(user, name));
    }

    private List<HiveTable.Folder> partitions(ConnectorIdentity user, SchemaTableName name) {
        String schema = settings.qualified(name.getSchemaName());
        List<String> names = connections
                .find(user, client -> client.getPartitionNames(schema, name.getTableName(), (short) -1))
                .orElseThrow(() -> new TableNotFoundException(name));
        return Lists.partition(names, PARTITION_BATCH_SIZE).stream()
                .flatMap(batch -> connections
                        .find(user, client -> client.getPartitionsByNames(schema, name.getTableName(), batch))
                        .orElseThrow(() -> new TableNotFoundException(name))
                        .stream())
                .map(partition -> folder(name, partition.getValues(), partition.getSd()))
                .sorted(Comparator.comparing(HiveTable.Folder::location))
                .toList();
    }

    private static HiveTable.Folder folder(SchemaTableName table, List<String> values, StorageDescriptor storage) {
        FileFormat format = INPUT_FORMATS.get(String.valueOf(storage.getInputFormat()));
        if (format == null) {
            throw refusal(table, "it has files that are not Parquet, ORC or Avro, but for " + storage.getInputFormat());
        }
        if (storage.getLocation() == null) {
            throw refusal(table, "it has no location");
        }
        return new HiveTable.Folder(
                List.copyOf(values), Locations.withoutTrailingSlashes(storage.getLocation()), format);
    }

    private static List<HiveTable.Field> fields(@Nullable List<FieldSchema> columns) {
        return requireNonNullElse(columns, List.<FieldSchema>of()).stream()
                .map(column -> new HiveTable.Field(
                        column.getName(), column.getType(), Optional.ofNullable(column.getComment())))
                .toList();
    }

    private static TrinoException refusal(SchemaTableName table, String reason) {
        return new TrinoException(NOT_SUPPORTED, "Cannot take the files of %s: %s".formatted(table, reason));
    }

    /** The pointer of a table that has none until its one commit, which rewrites the Hive table's entry. */
    private final class Migration implements PointerStore {
        private final HiveTable source;

        Migration(HiveTable source) {
            this.source = source;
        }

        @Override
        public Optional<String> metadataLocation(ConnectorIdentity user, SchemaTableName table) {
            return metastore
                    .find(user, table)
                    .filter(HiveEntries::isIceberg)
                    .flatMap(entry -> HiveEntries.parameter(entry, HiveEntries.METADATA_LOCATION));
        }

        @Override
        public void commit(
                ConnectorIdentity user,
                SchemaTableName table,
                @Nullable TableMetadata base,
                String location,
                TableMetadata metadata) {
            // Without locks the metastore can compare a parameter that exists, and this entry has no pointer yet
            try (HiveLock lock = HiveLock.acquire(connections, user, table, settings.maxLockWait())) {
                Table entry = entry(user, table);
                if (!describe(user, table, entry).equals(source)) {
                    throw new TrinoException(
                            ICEBERG_COMMIT_ERROR, "Hive table %s has changed meanwhile".formatted(table));
                }
                HiveEntries.markAsIceberg(entry);
                HiveEntries.point(entry, location, metadata);
                lock.checkHeld();
                metastore.alter(user, table, entry, Map.of());
            }
        }

        @Override
        public List<String> metadataLocationsIn(ConnectorIdentity user, String schema, String folder) {
            return metastore.metadataLocationsIn(user, schema, folder);
        }
    }
}
