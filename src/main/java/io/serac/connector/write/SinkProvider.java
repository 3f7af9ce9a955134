package io.serac.connector.write;

import com.google.inject.Inject;
import io.serac.format.FormatReaders;
import io.serac.storage.StorageFactory;
import io.serac.type.TypeMapping;
import io.serac.write.sink.DataSink;
import io.serac.write.sink.MergeSink;
import io.serac.write.sink.WriteTarget;
import io.serac.write.sink.WriterMemory;
import io.trino.spi.PageIndexerFactory;
import io.trino.spi.PageSorter;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorMergeSink;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorOutputTableHandle;
import io.trino.spi.connector.ConnectorPageSink;
import io.trino.spi.connector.ConnectorPageSinkId;
import io.trino.spi.connector.ConnectorPageSinkProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableExecuteHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import java.util.Optional;

/** Makes the sinks of every statement that writes rows. */
final class SinkProvider implements ConnectorPageSinkProvider {
    private final StorageFactory storage;
    private final DataSink.Tools tools;

    @Inject
    SinkProvider(
            StorageFactory storage,
            TypeMapping types,
            PageIndexerFactory indexers,
            PageSorter sorter,
            FormatReaders readers,
            WriterMemory memory) {
        this.storage = storage;
        this.tools = new DataSink.Tools(types, indexers, sorter, readers, memory);
    }

    @Override
    public ConnectorPageSink createPageSink(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorOutputTableHandle handle,
            Optional<ConnectorTableCredentials> credentials,
            ConnectorPageSinkId id) {
        return sink(session, ((WriteHandle) handle).target(), credentials);
    }

    @Override
    public ConnectorPageSink createPageSink(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorInsertTableHandle handle,
            Optional<ConnectorTableCredentials> credentials,
            ConnectorPageSinkId id) {
        return sink(session, ((WriteHandle) handle).target(), credentials);
    }

    @Override
    public ConnectorPageSink createPageSink(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorTableExecuteHandle handle,
            Optional<ConnectorTableCredentials> credentials,
            ConnectorPageSinkId id) {
        return sink(session, ((RewriteHandle) handle).target(), credentials);
    }

    @Override
    public ConnectorMergeSink createMergeSink(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorMergeTableHandle handle,
            Optional<ConnectorTableCredentials> credentials,
            ConnectorPageSinkId id) {
        WriteTarget target = ((MergeHandle) handle).target();
        return new MergeSink(sink(session, target, credentials), target.rowLineage());
    }

    private DataSink sink(
            ConnectorSession session, WriteTarget target, Optional<ConnectorTableCredentials> credentials) {
        return new DataSink(
                target,
                storage.create(session.getIdentity(), target.access(), credentials),
                session.getQueryId(),
                tools);
    }
}
