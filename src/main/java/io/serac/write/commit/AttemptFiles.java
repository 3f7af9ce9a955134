package io.serac.write.commit;

import io.airlift.log.Logger;
import io.serac.catalog.DeletionRule;
import io.trino.filesystem.TrinoFileSystem;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Iceberg's way to storage during one commit. It remembers each file that is written, and deletes no other. */
@SuppressWarnings("serial")
final class AttemptFiles implements FileIO {
    private static final Logger log = Logger.get(AttemptFiles.class);

    private final FileIO delegate;
    private final TrinoFileSystem fileSystem;
    private final Set<String> written = ConcurrentHashMap.newKeySet();

    AttemptFiles(FileIO delegate, TrinoFileSystem fileSystem) {
        this.delegate = delegate;
        this.fileSystem = fileSystem;
    }

    void add(String path) {
        written.add(path);
    }

    void discardAll() {
        DeletionRule.deleteUncommitted(fileSystem, List.copyOf(written));
    }

    @Override
    public InputFile newInputFile(String path) {
        return delegate.newInputFile(path);
    }

    @Override
    public OutputFile newOutputFile(String path) {
        add(path);
        return delegate.newOutputFile(path);
    }

    /** Iceberg asks for this when a retry has made a manifest obsolete. */
    @Override
    public void deleteFile(String path) {
        if (written.contains(path)) {
            DeletionRule.deleteUncommitted(fileSystem, List.of(path));
        } else {
            log.info("Keeping %s: this commit did not write it", path);
        }
    }

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }
}
