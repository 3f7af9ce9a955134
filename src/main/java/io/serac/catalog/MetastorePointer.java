package io.serac.catalog;

import io.serac.storage.Locations;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.ConnectorIdentity;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** A table's pointer in a {@link Metastore}. */
public record MetastorePointer(
        PointerStore metastore, TableMetadataFiles files, ConnectorIdentity user, SchemaTableName name)
        implements TablePointer {
    @Override
    public Optional<TableMetadata> read() {
        return metastore.metadataLocation(user, name).map(location -> files.read(user, location));
    }

    @Override
    public void commit(@Nullable TableMetadata base, TableMetadata next) {
        String location = TableMetadataFiles.nextFile(
                TableMetadataFiles.folder(next),
                base == null ? null : base.metadataFileLocation(),
                TableMetadataFiles.extension(next));
        TrinoFileSystem fileSystem = files.storage().fileSystem(user);
        try {
            StorageFiles.write(fileSystem, location, TableMetadataFiles.toBytes(next));
            CommitOutcome.send(
                    () -> metastore.commit(user, name, base, location, next),
                    () -> read().filter(latest -> MetadataHistory.logged(latest).contains(Locations.name(location))
                                    || CommitOutcome.shows(latest, base, next))
                            .isPresent());
        } catch (RuntimeException e) {
            if (CommitOutcome.of(e) == CommitOutcome.REFUSED) {
                DeletionRule.deleteUncommitted(fileSystem, List.of(location));
            } else {
                MetadataHistory.markUnconfirmed(fileSystem, location);
            }
            throw e;
        }
    }

    @Override
    public Optional<String> whyFilesAreShared(TableMetadata table) {
        String uuid = TableMetadataFiles.uuid(table);
        long names =
                metastore.metadataLocationsIn(user, name.getSchemaName(), TableMetadataFiles.folder(table)).stream()
                        .map(location -> TableMetadataFiles.uuid(files.read(user, location)))
                        .filter(uuid::equals)
                        .count();
        return names > 1 ? Optional.of("it has a second name in this catalog") : Optional.empty();
    }
}
