package io.serac.catalog;

import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** The one changeable thing about a table: which of its metadata files is current. */
public interface TablePointer {
    /** Empty when there is no such table. */
    Optional<TableMetadata> read();

    /**
     * Writes the metadata and makes it current, if {@code base} still is. It fails as {@link
     * CommitOutcome#send} does.
     *
     * @param base null to create the table
     */
    void commit(@Nullable TableMetadata base, TableMetadata next);

    /** See {@link SeracCatalog#whyFilesAreShared}. */
    Optional<String> whyFilesAreShared(TableMetadata table);
}
