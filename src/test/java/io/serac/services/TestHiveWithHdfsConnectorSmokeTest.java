package io.serac.services;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trino.hive.thrift.metastore.GetTableRequest;
import io.trino.hive.thrift.metastore.LockComponent;
import io.trino.hive.thrift.metastore.LockLevel;
import io.trino.hive.thrift.metastore.LockRequest;
import io.trino.hive.thrift.metastore.LockType;
import io.trino.hive.thrift.metastore.Table;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore.Client;
import io.trino.hive.thrift.metastore.UnlockRequest;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;
import org.junit.jupiter.api.Test;

final class TestHiveWithHdfsConnectorSmokeTest extends BaseServiceTest {
    private HadoopServices hadoop;

    @Override
    Map<String, String> startServices() throws Exception {
        hadoop = closeAfterClass(new HadoopServices());
        return Map.of(
                "hive.metastore.uri", hadoop.metastoreUri(),
                "hive.metastore.thrift.client.read-timeout", "2m",
                "fs.hadoop.enabled", "true");
    }

    @Test
    void waitsForTheLockOfAnotherWriter() throws Exception {
        assertUpdate("CREATE TABLE locked (id integer)");
        String impatient = catalogWith(Map.of("hive.metastore.thrift.txn-lock-max-wait", "1s"));
        try (TTransport transport = connect()) {
            Client client = new Client(new TBinaryProtocol(transport));
            LockComponent table = new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, "tpch").setTablename("locked");
            long lock = client.lock(new LockRequest(List.of(table), "spark", "localhost"))
                    .getLockid();
            assertThatThrownBy(() -> computeActual("INSERT INTO %s.tpch.locked VALUES 1".formatted(impatient)))
                    .hasMessageContaining("Cannot lock table tpch.locked");
            client.unlock(new UnlockRequest(lock));
        }
        assertUpdate("INSERT INTO %s.tpch.locked VALUES 2".formatted(impatient), 1);
        assertQuery("SELECT * FROM locked", "VALUES 2");
    }

    @Test
    void sharesMaterializedViews() {
        checkSharesMaterializedViews();
    }

    @Test
    void sharesTheOwnersOfSchemas() {
        assertUpdate("CREATE SCHEMA owned AUTHORIZATION USER ada");
        assertThat((String) computeScalar("SHOW CREATE SCHEMA bundled.owned")).contains("AUTHORIZATION USER ada");

        assertUpdate("ALTER SCHEMA bundled.owned SET AUTHORIZATION USER grace");
        String before = (String) computeScalar("SHOW CREATE SCHEMA owned");
        assertThat(before).contains("AUTHORIZATION USER grace", "location");

        assertUpdate("ALTER SCHEMA owned SET AUTHORIZATION USER ada");
        assertThat(computeScalar("SHOW CREATE SCHEMA owned")).isEqualTo(before.replace("grace", "ada"));
        assertThat((String) computeScalar("SHOW CREATE SCHEMA bundled.owned")).contains("AUTHORIZATION USER ada");
        assertUpdate("DROP SCHEMA owned");
    }

    @Test
    void refusesWhatTheBundledConnectorRefuses() {
        assertUpdate("CREATE SCHEMA unchanged");
        assertUpdate("CREATE TABLE unchanged.numbers (id integer)");
        assertUpdate("CREATE VIEW unchanged.ids AS SELECT id FROM unchanged.numbers");
        for (String statement : List.of(
                "ALTER SCHEMA %s.unchanged RENAME TO changed",
                "ALTER TABLE %s.unchanged.numbers SET AUTHORIZATION ada",
                "ALTER VIEW %s.unchanged.ids SET AUTHORIZATION ada",
                "CREATE VIEW %s.unchanged.placed WITH (location = 'hdfs:///placed') AS SELECT 1 AS id")) {
            assertThat(query(statement.formatted("bundled"))).failure().hasErrorCode(NOT_SUPPORTED);
            assertThat(query(statement.formatted("lake"))).failure().hasErrorCode(NOT_SUPPORTED);
        }
        assertUpdate("DROP SCHEMA unchanged CASCADE");
    }

    @Test
    void commitsWithoutLocks() throws Exception {
        String catalog = catalogWith(Map.of("iceberg.hive-catalog.locking-enabled", "false"));
        assertUpdate("CREATE TABLE lockless (id integer) WITH (max_commit_retry = 30)");
        insertAtOnce(_ -> catalog + ".tpch.lockless");
        assertQuery("SELECT count(*), sum(id) FROM lockless", "VALUES (8, 28)");
    }

    @Test
    void leavesTablesOfOtherFormatsAlone() throws Exception {
        assertUpdate("CREATE SCHEMA mixed");
        assertUpdate("CREATE TABLE mixed.ours (id integer)");
        try (TTransport transport = connect()) {
            Client client = new Client(new TBinaryProtocol(transport));
            Table theirs =
                    client.getTableReq(new GetTableRequest("mixed", "ours")).getTable();
            client.createTable(theirs.setTableName("theirs").setParameters(Map.of("EXTERNAL", "TRUE")));
        }
        assertQuery("SELECT table_name FROM information_schema.columns WHERE table_schema = 'mixed'", "VALUES 'ours'");
        assertQueryFails("SELECT * FROM mixed.theirs", "Not an Iceberg table: mixed.theirs");
        assertQueryFails("DROP TABLE mixed.theirs", "Not an Iceberg table: mixed.theirs");

        assertQueryFails(
                "DROP SCHEMA mixed CASCADE", ".*nothing in it was dropped: Not an Iceberg table: mixed.theirs");
        assertQuery("SHOW TABLES FROM mixed", "VALUES 'ours', 'theirs'");

        assertUpdate("CREATE SCHEMA serac.mixed");
        assertUpdate("CREATE TABLE serac.mixed.theirs AS SELECT 5 AS id", 1);
        assertQuery(
                "SELECT * FROM %s.mixed.theirs".formatted(catalogWith(Map.of("iceberg.hive-catalog-name", "serac"))),
                "VALUES 5");
    }

    @Test
    void usesTheFirstMetastoreThatAnswers() throws IOException {
        String catalog = catalogWith(Map.of(
                "hive.metastore.uri",
                        "thrift://%s:%s,%s".formatted(Service.HOST, Service.freePort(), hadoop.metastoreUri()),
                "hive.metastore.thrift.catalog-name", "hive",
                "hive.metastore.thrift.impersonation.enabled", "true"));
        assertQuery("SELECT count(*) FROM %s.tpch.nation".formatted(catalog), "VALUES 25");
        assertQuery("SHOW TABLES FROM %s.tpch LIKE 'nation'".formatted(catalog), "VALUES 'nation'");
    }

    @Test
    void commitsToAFolderCatalog() throws Exception {
        checkFolderCatalog(Map.of("fs.hadoop.enabled", "true"), hadoop.hdfsUri() + "/folders");
    }

    private TTransport connect() throws TTransportException {
        TTransport transport = new TSocket(Service.HOST, hadoop.metastorePort());
        transport.open();
        return transport;
    }
}
