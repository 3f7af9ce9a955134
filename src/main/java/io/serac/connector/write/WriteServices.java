package io.serac.connector.write;

import com.google.inject.Inject;
import io.serac.catalog.SeracCatalog;
import io.serac.storage.StorageFactory;
import io.serac.write.commit.Committer;
import io.serac.write.commit.RowChanges;
import io.trino.spi.type.TypeManager;

/** What the statements that write rows use of their node. */
public record WriteServices(
        SeracCatalog catalog,
        StorageFactory storage,
        TypeManager typeManager,
        Committer committer,
        RowChanges rowChanges,
        WriteSession session,
        TableSettings settings) {
    @Inject
    public WriteServices {}
}
