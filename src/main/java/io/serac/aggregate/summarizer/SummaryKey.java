package io.serac.aggregate.summarizer;

import io.serac.cache.Retained;
import io.serac.delete.DeleteSetId;
import io.serac.manifest.DataFileEntry;
import io.serac.plan.ScanUnit;
import io.serac.storage.FileId;
import io.serac.storage.TableStorage;

/**
 * Everything that a unit's groups depend on, and no snapshot: so it is never stale, and outlives commits that leave the
 * file and its deletes alone.
 *
 * @param entry without its deletes; brings in the partition values and the row lineage
 */
record SummaryKey(FileId file, DataFileEntry entry, DeleteSetId deletes, long start, long length, Grouping grouping)
        implements Retained {
    private static final int BASE_BYTES = 512;

    static SummaryKey of(TableStorage storage, ScanUnit unit, Grouping grouping) {
        DataFileEntry file = unit.file();
        return new SummaryKey(
                storage.id(file.path(), file.size()),
                file.withoutDeletes(),
                DeleteSetId.of(file.deletes()),
                unit.start(),
                unit.length(),
                grouping);
    }

    /** The same unit under another grouping. */
    SummaryKey with(Grouping other) {
        return new SummaryKey(file, entry, deletes, start, length, other);
    }

    @Override
    public long retainedBytes() {
        return BASE_BYTES + 2L * entry.path().length() + grouping.retainedBytes();
    }
}
