package io.serac.catalog.hive;

import static io.trino.testing.TestingConnectorSession.SESSION;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.Reflection;
import io.serac.cache.NodeCache;
import io.serac.catalog.MetastoreCatalog;
import io.serac.catalog.PendingTable;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.TableDefinition;
import io.serac.catalog.TableMetadataFiles;
import io.serac.storage.StorageFactory;
import io.trino.hive.thrift.metastore.Database;
import io.trino.hive.thrift.metastore.GetTableResult;
import io.trino.hive.thrift.metastore.LockResponse;
import io.trino.hive.thrift.metastore.LockState;
import io.trino.hive.thrift.metastore.NoSuchObjectException;
import io.trino.hive.thrift.metastore.Table;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore;
import io.trino.spi.connector.SchemaTableName;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.apache.thrift.server.TServer;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which commits take the table's lock, against a stand-in for the metastore that holds one table. */
final class TestHiveLocking {
    private static final SchemaTableName TABLE = new SchemaTableName("sales", "orders");

    private final AtomicReference<Table> entry = new AtomicReference<>();
    private final AtomicInteger locks = new AtomicInteger();

    @Test
    void theTableAsItIsDecides(@TempDir Path folder) throws Exception {
        TServerSocket socket = new TServerSocket(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        TServer server = new TThreadPoolServer(
                new TThreadPoolServer.Args(socket).processor(new ThriftHiveMetastore.Processor<>(metastore(folder))));
        Thread.ofPlatform().daemon().start(server::serve);
        try (StorageFactory storage = StorageFactory.local(folder);
                SeracCatalog catalog = catalog(socket.getServerSocket().getLocalPort(), storage)) {
            replace(catalog, Map.of());
            // Other writers still lock, so the commit that turns locking off must lock too
            replace(catalog, Map.of(TableProperties.HIVE_LOCK_ENABLED, "false"));
            assertThat(locks).hasValue(1);

            replace(catalog, Map.of());
            assertThat(catalog.loadTable(SESSION, TABLE)
                            .orElseThrow()
                            .metadata()
                            .properties())
                    .containsEntry(TableProperties.HIVE_LOCK_ENABLED, "false");
            replace(catalog, Map.of(TableProperties.HIVE_LOCK_ENABLED, "true"));
            assertThat(locks).hasValue(1);
        } finally {
            server.stop();
        }
    }

    private ThriftHiveMetastore.Iface metastore(Path folder) {
        return Reflection.newProxy(
                ThriftHiveMetastore.Iface.class, (_, method, arguments) -> switch (method.getName()) {
                    case "getDatabase" -> new Database().setName("sales").setLocationUri(folder.toString());
                    case "getTableReq" ->
                        new GetTableResult(Optional.ofNullable(entry.get()).orElseThrow(NoSuchObjectException::new));
                    case "createTable" -> entry.getAndSet((Table) arguments[0]);
                    case "alterTableWithEnvironmentContext" -> entry.getAndSet((Table) arguments[2]);
                    case "lock" -> new LockResponse(locks.incrementAndGet(), LockState.ACQUIRED);
                    default -> null;
                });
    }

    private static SeracCatalog catalog(int port, StorageFactory storage) {
        Duration wait = Duration.ofSeconds(30);
        HiveSettings settings = new HiveSettings(
                List.of(URI.create("thrift://127.0.0.1:" + port)),
                Optional.empty(),
                Optional.empty(),
                false,
                true,
                wait,
                new HiveSettings.Transport(wait, wait, 0, Optional.empty(), Optional.empty(), Optional.empty()));
        return new MetastoreCatalog(
                new HiveMetastore(settings, storage),
                Optional.empty(),
                new TableMetadataFiles(storage, new NodeCache(1 << 20)),
                true);
    }

    private static void replace(SeracCatalog catalog, Map<String, String> properties) {
        PendingTable table = catalog.newReplaceTable(
                SESSION,
                TABLE,
                new TableDefinition(
                        new Schema(Types.NestedField.optional(1, "id", Types.LongType.get())),
                        PartitionSpec.unpartitioned(),
                        SortOrder.unsorted(),
                        Optional.empty(),
                        properties));
        table.begin(table.operations()).commitTransaction();
    }
}
