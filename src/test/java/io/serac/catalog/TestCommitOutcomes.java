package io.serac.catalog;

import static io.serac.error.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static io.trino.testing.TestingConnectorSession.SESSION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import io.serac.cache.NodeCache;
import io.serac.catalog.folder.FolderCatalog;
import io.serac.catalog.jdbc.JdbcMetastore;
import io.serac.catalog.jdbc.JdbcSettings;
import io.serac.storage.LocalFolders;
import io.serac.storage.StorageFactory;
import io.serac.storage.StorageOptions;
import io.trino.filesystem.local.LocalFileSystem;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaTableName;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a commit reports and leaves behind when its catalog fails. */
final class TestCommitOutcomes {
    private static final SchemaTableName TABLE = new SchemaTableName("sales", "orders");
    private static final TableDefinition DEFINITION = new TableDefinition(
            new Schema(Types.NestedField.optional(1, "id", Types.LongType.get())),
            PartitionSpec.unpartitioned(),
            SortOrder.unsorted(),
            Optional.empty(),
            Map.of());

    @TempDir
    Path folder;

    private Consumer<Runnable> aroundCommit = Runnable::run;

    @Test
    void aLostAnswerIsASuccessOnceTheCatalogShowsIt() {
        try (SeracCatalog catalog = withTable(jdbcCatalog())) {
            aroundCommit = commit -> {
                commit.run();
                throw new CommitStateUnknownException(new IOException("connection reset"));
            };
            setOwner(catalog);
            assertThat(load(catalog).metadata().properties()).containsEntry("owner", "finance");
        }
    }

    @Test
    void anUnknownOutcomeKeepsItsFilesForARequestThatArrivesLate() {
        try (SeracCatalog catalog = withTable(jdbcCatalog())) {
            List<Runnable> delayed = new ArrayList<>();
            aroundCommit = commit -> {
                delayed.add(commit);
                throw new CommitStateUnknownException(new IOException("timeout"));
            };
            assertThatThrownBy(() -> setOwner(catalog)).isInstanceOf(CommitStateUnknownException.class);
            assertThat(delayed).hasSize(1).first().satisfies(Runnable::run);
            assertThat(load(catalog).metadata().properties()).containsEntry("owner", "finance");
        }
    }

    @Test
    void aConflictWithItsOwnRepeatedRequestIsASuccess() {
        try (SeracCatalog catalog = withTable(jdbcCatalog())) {
            aroundCommit = commit -> {
                commit.run();
                commit.run();
            };
            setOwner(catalog);
            assertThat(load(catalog).metadata().properties()).containsEntry("owner", "finance");
        }
    }

    @Test
    void anUnforeseenFailureIsNoRefusal() {
        try (SeracCatalog catalog = withTable(jdbcCatalog())) {
            aroundCommit = _ -> {
                throw new IllegalStateException("a fault in the driver");
            };
            assertThatThrownBy(() -> setOwner(catalog)).isInstanceOf(CommitStateUnknownException.class);
            assertThat(new File(TableMetadataFiles.folder(load(catalog).metadata())).list())
                    .filteredOn(TableMetadataFiles::isMetadataFile)
                    .hasSize(2);
        }
    }

    @Test
    void aRefusedCommitLeavesNoFile() {
        try (SeracCatalog catalog = withTable(jdbcCatalog())) {
            aroundCommit = _ -> {
                throw new TrinoException(ICEBERG_CATALOG_ERROR, "read-only database");
            };
            assertThatThrownBy(() -> setOwner(catalog)).hasMessage("read-only database");
            assertThat(new File(TableMetadataFiles.folder(load(catalog).metadata())).list())
                    .hasSize(1);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCommitNeverReachesATableThatWasCreatedAgain(boolean inFolders) {
        try (SeracCatalog catalog =
                withTable(inFolders ? new FolderCatalog(folder.toString(), files()) : jdbcCatalog())) {
            UpdateProperties late = load(catalog).table().updateProperties().set("owner", "finance");
            catalog.dropTable(SESSION, TABLE);
            create(catalog);
            assertThatThrownBy(late::commit).hasMessageContaining("dropped and created again");
            assertThat(load(catalog).metadata().properties()).doesNotContainKey("owner");
        }
    }

    @Test
    void aFolderCatalogRefusesStorageWithNoAtomicCreate() {
        // Trino's own local file system is such a storage
        StorageOptions options = new StorageOptions(
                _ -> true,
                new LocalFolders(Optional.empty(), Optional.empty()),
                false,
                Duration.ofDays(1),
                1,
                Optional.empty());
        try (StorageFactory storage = new StorageFactory(_ -> new LocalFileSystem(folder), options);
                SeracCatalog catalog =
                        new FolderCatalog("local:///", new TableMetadataFiles(storage, new NodeCache(1 << 20)))) {
            assertThatThrownBy(() -> withTable(catalog)).hasMessageContaining("cannot create a file atomically");
            assertThat(catalog.loadTable(SESSION, TABLE)).isEmpty();
        }
    }

    private SeracCatalog jdbcCatalog() {
        Metastore real = new JdbcMetastore(new JdbcSettings(
                "jdbc:sqlite:" + folder.resolve("catalog.db"),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                "lake",
                folder.toString(),
                false,
                Set.of()));
        Metastore faulty = Reflection.newProxy(Metastore.class, (_, method, arguments) -> {
            if (!method.getName().equals("commit")) {
                return method.invoke(real, arguments);
            }
            aroundCommit.accept(() -> real.commit(
                    SESSION.getIdentity(), TABLE, (TableMetadata) arguments[2], (String) arguments[3], (TableMetadata)
                            arguments[4]));
            return null;
        });
        return new MetastoreCatalog(faulty, Optional.empty(), files(), true);
    }

    private TableMetadataFiles files() {
        return new TableMetadataFiles(StorageFactory.local(folder), new NodeCache(1 << 20));
    }

    private static SeracCatalog withTable(SeracCatalog catalog) {
        catalog.createSchema(SESSION, TABLE.getSchemaName(), Map.of());
        create(catalog);
        return catalog;
    }

    private static LoadedTable load(SeracCatalog catalog) {
        return catalog.loadTable(SESSION, TABLE).orElseThrow();
    }

    private static void setOwner(SeracCatalog catalog) {
        load(catalog).table().updateProperties().set("owner", "finance").commit();
    }

    private static void create(SeracCatalog catalog) {
        PendingTable table = catalog.newCreateTable(SESSION, TABLE, DEFINITION);
        table.begin(table.operations()).commitTransaction();
    }
}
