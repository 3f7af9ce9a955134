package io.serac.scan;

import io.serac.manifest.DataFileEntry;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import io.serac.plan.ScanUnit;
import io.serac.storage.FetchedFile;
import io.serac.storage.StoredFile;
import io.serac.storage.TableStorage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileFormat;

/** Fetches a split's next small Parquet files side by side, so that each does not wait for its own request. */
final class ReadAhead {
    static final int MAX_FILES = 16;
    private static final long MAX_FILE_BYTES = 1 << 20;
    private static final long MAX_BYTES = 4 << 20;

    private final TableStorage storage;
    private final Counters counters;
    private final Map<String, StoredFile> fetched = new HashMap<>();

    private boolean remote;
    private long fetchedBytes;
    private long pagesRead;

    ReadAhead(TableStorage storage, Counters counters) {
        this.storage = storage;
        this.counters = counters;
    }

    StoredFile open(DataFileEntry entry) {
        StoredFile file = fetched.remove(entry.path());
        if (file != null) {
            fetchedBytes -= file.length();
            return file;
        }
        file = storage.open(entry.path(), entry.size(), counters);
        remote = !file.isLocal();
        return file;
    }

    /** Only while files have pages that are not cached: otherwise the next ones probably need no request either. */
    void fetch(List<ScanUnit> upcoming) {
        long before = pagesRead;
        pagesRead = counters.get(Counter.PAGES_READ);
        if (!remote || pagesRead == before) {
            return;
        }
        for (ScanUnit unit : upcoming.subList(0, Math.min(MAX_FILES, upcoming.size()))) {
            DataFileEntry entry = unit.file();
            if (entry.format() == FileFormat.PARQUET
                    && entry.size() > 0
                    && entry.size() <= Math.min(MAX_FILE_BYTES, MAX_BYTES - fetchedBytes)
                    && !fetched.containsKey(entry.path())) {
                fetched.put(entry.path(), new FetchedFile(storage.open(entry.path(), entry.size(), counters)));
                fetchedBytes += entry.size();
            }
        }
    }

    /** Whether the files that it has opened are remote. */
    boolean isRemote() {
        return remote;
    }

    static boolean isSmall(DataFileEntry entry) {
        return entry.size() <= MAX_FILE_BYTES;
    }

    boolean holds(DataFileEntry entry) {
        return fetched.containsKey(entry.path());
    }

    long retainedBytes() {
        return fetchedBytes;
    }

    void close() {
        fetched.values().forEach(StoredFile::close);
        fetched.clear();
        fetchedBytes = 0;
    }
}
