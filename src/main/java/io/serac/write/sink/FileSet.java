package io.serac.write.sink;

import io.airlift.slice.Slice;
import io.serac.catalog.DeletionRule;
import io.serac.write.parquet.ParquetFileWriter;
import io.serac.write.parquet.ParquetWriterFactory;
import io.trino.filesystem.TrinoFileSystem;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;

/** The files that one sink has started and finished. */
final class FileSet {
    private final PartitionSpec spec;
    private final int sortOrderId;
    private final DataLocations locations;
    private final TrinoFileSystem fileSystem;
    private final ParquetWriterFactory writers;
    private final Set<String> started = new HashSet<>();
    private final List<Slice> fragments = new ArrayList<>();
    private long finishedBytes;
    private long fragmentBytes;

    FileSet(
            PartitionSpec spec,
            int sortOrderId,
            DataLocations locations,
            TrinoFileSystem fileSystem,
            ParquetWriterFactory writers) {
        this.spec = spec;
        this.sortOrderId = sortOrderId;
        this.locations = locations;
        this.fileSystem = fileSystem;
        this.writers = writers;
    }

    OpenFile open(StructLike partition) {
        return open(locations.newFile(spec, partition, FileFormat.PARQUET), writers);
    }

    OpenFile openTemporary(ParquetWriterFactory temporaryWriters) {
        return open(locations.newFile(FileFormat.PARQUET) + ".tmp", temporaryWriters);
    }

    private OpenFile open(String path, ParquetWriterFactory factory) {
        started.add(path);
        return new OpenFile(path, fileSystem, factory);
    }

    void finish(OpenFile file, StructLike partition) {
        ParquetFileWriter.Summary summary = file.finish();
        fragments.add(WriteResult.fileFragment(WrittenFile.of(file.path(), spec, partition, sortOrderId, summary)));
        finishedBytes += summary.size();
        fragmentBytes += fragments.getLast().length();
    }

    List<Slice> fragments() {
        List<Slice> all = new ArrayList<>(fragments);
        writers.distinctValueSketches()
                .forEach((fieldId, sketch) -> all.add(WriteResult.sketchFragment(fieldId, sketch)));
        return all;
    }

    long finishedBytes() {
        return finishedBytes;
    }

    long retainedBytes() {
        return fragmentBytes + writers.retainedBytes();
    }

    void deleteAll() {
        delete(List.copyOf(started));
    }

    void delete(List<String> paths) {
        DeletionRule.deleteUncommitted(fileSystem, paths);
        paths.forEach(started::remove);
    }
}
