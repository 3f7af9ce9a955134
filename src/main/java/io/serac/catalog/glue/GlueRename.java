package io.serac.catalog.glue;

import static io.serac.catalog.glue.GlueEntries.METADATA_LOCATION;
import static io.serac.error.SeracErrorCode.ICEBERG_CATALOG_ERROR;

import io.serac.catalog.CatalogErrors;
import io.serac.catalog.CommitOutcome;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.exceptions.CommitFailedException;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;

/**
 * Glue cannot rename, so the entry is copied and the old one deleted. A delete compares no version, and would lose a
 * commit that came after the copy. So the old entry first loses its pointer, by an update that does compare.
 *
 * <p>Wherever this stops, one name holds every commit, and dropping the other deletes no file.
 */
record GlueRename(GlueMetastore metastore, GlueConnection glue, SchemaTableName source, SchemaTableName target) {
    /** On an entry that has lost its pointer: the new name. */
    static final String RENAMED_TO = "serac_renamed_to";
    /** The schema, other than its own, in which the entry may have a second name. */
    static final String OTHER_SCHEMA = "serac_other_schema";

    /** Tells this rename's copy from that of an equal rename, which this one must never delete. */
    private static final String RENAME_ID = "serac_rename_id";

    void run(Table found) {
        if (metastore.find(target).isPresent()) {
            throw CatalogErrors.relationExists(target);
        }
        boolean hasPointer = found.parameters().containsKey(METADATA_LOCATION);
        boolean moves = hasPointer && !source.getSchemaName().equals(target.getSchemaName());
        Table entry = moves ? markSource(found) : found;
        TableInput copy = GlueEntries.with(
                GlueEntries.copy(entry), RENAME_ID, UUID.randomUUID().toString());
        metastore.create(target, moves ? GlueEntries.with(copy, OTHER_SCHEMA, source.getSchemaName()) : copy);
        if (hasPointer) {
            removePointer(entry);
        }
        try {
            metastore.delete(source);
        } catch (TrinoException e) {
            throw new TrinoException(
                    ICEBERG_CATALOG_ERROR,
                    "%s is now %s, but the old name may remain, and is then to be dropped: %s"
                            .formatted(source, target, e.getMessage()),
                    e);
        }
    }

    private Table markSource(Table entry) {
        metastore.update(
                source, entry, GlueEntries.with(GlueEntries.copy(entry), OTHER_SCHEMA, target.getSchemaName()));
        return glue.entry(source)
                .filter(marked -> marked.parameters().containsKey(METADATA_LOCATION))
                .orElseThrow(() -> new TableNotFoundException(source));
    }

    private void removePointer(Table entry) {
        // As a table, whatever it was, so that DROP TABLE can remove it
        TableInput table = GlueEntries.asTable(GlueEntries.copy(entry));
        TableInput retired = GlueEntries.with(GlueEntries.point(table, null), RENAMED_TO, target.toString());
        try {
            CommitOutcome.send(() -> glue.update(source, entry, retired), () -> metastore.shows(source, retired));
        } catch (RuntimeException e) {
            if (CommitOutcome.of(e) == CommitOutcome.REFUSED && deleteCopy(entry, e)) {
                throw e instanceof CommitFailedException ? GlueMetastore.changedMeanwhile(source, e) : e;
            }
            throw new TrinoException(
                    ICEBERG_CATALOG_ERROR,
                    "The rename of %s to %s stopped halfway, and both names may exist. Drop the new name if the old one can still be read, and otherwise the old one: %s"
                            .formatted(source, target, e.getMessage()),
                    e);
        }
    }

    /** Unless someone has committed to the copy already. */
    private boolean deleteCopy(Table entry, RuntimeException failure) {
        try {
            Optional<String> pointer =
                    glue.entry(target).flatMap(copy -> GlueEntries.parameter(copy, METADATA_LOCATION));
            if (pointer.equals(GlueEntries.parameter(entry, METADATA_LOCATION))) {
                metastore.delete(target);
                return true;
            }
        } catch (TrinoException e) {
            failure.addSuppressed(e);
        }
        return false;
    }
}
