package io.serac.catalog;

import io.serac.storage.TableStorage;
import io.trino.spi.connector.SchemaTableName;
import java.util.List;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;

/**
 * A table that a statement creates or replaces, before its commit.
 *
 * @param foundFiles what its folder held before, which is not the table's to delete
 * @param undo removes from the catalog whatever had to be put there before the commit
 */
public record PendingTable(
        SchemaTableName name,
        Kind kind,
        TableMetadata metadata,
        TableOperations operations,
        TableStorage storage,
        List<String> foundFiles,
        Runnable undo) {
    public enum Kind {
        CREATE,
        REPLACE,
        /** The catalog cannot stage a table, so it exists already, and is empty. */
        FILL
    }

    /** The table as it will be, without rows. */
    public Table table() {
        return new BaseTable(new StaticTableOperations(metadata, operations.io(), null), name.toString(), _ -> {});
    }

    /** @param through {@link #operations}, or a wrapper of them */
    public Transaction begin(TableOperations through) {
        return switch (kind) {
            case CREATE -> Transactions.createTableTransaction(name.toString(), through, metadata, _ -> {});
            case REPLACE -> Transactions.replaceTableTransaction(name.toString(), through, metadata, _ -> {});
            case FILL -> Transactions.newTransaction(name.toString(), through, _ -> {});
        };
    }
}
