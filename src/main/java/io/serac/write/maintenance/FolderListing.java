package io.serac.write.maintenance;

import static io.serac.error.SeracErrorCode.ICEBERG_FILESYSTEM_ERROR;

import io.serac.storage.Locations;
import io.serac.storage.TableStorage;
import io.trino.filesystem.FileEntry;
import io.trino.filesystem.FileIterator;
import io.trino.spi.TrinoException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The files at any depth below a folder, with their sizes and times. */
public final class FolderListing {
    private FolderListing() {}

    public static List<FileEntry> of(TableStorage storage, String folder) {
        List<FileEntry> files = new ArrayList<>();
        try {
            FileIterator listing = storage.fileSystem().listFiles(Locations.folder(folder));
            while (listing.hasNext()) {
                files.add(listing.next());
            }
        } catch (IOException e) {
            throw new TrinoException(ICEBERG_FILESYSTEM_ERROR, "Cannot list %s: %s".formatted(folder, e), e);
        }
        return files;
    }
}
