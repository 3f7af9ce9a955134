package io.serac.catalog;

import io.airlift.json.JsonCodec;
import io.serac.storage.Locations;
import io.trino.filesystem.TrinoFileSystem;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * The hidden folder of a table in which Serac notes who else uses the table's files. Notes are small JSON files that
 * never change, so writers need no lock. A note's name ends in its format version, so a listing shows whether all are
 * understood. A new kind of note, or a new meaning, needs a new version.
 */
record NoteFolder(TrinoFileSystem fileSystem, String tableLocation) {
    static final String NAME = "_serac";
    static final String PATH = "metadata/" + NAME;
    static final String EXTENSION = ".v1.json";

    String location() {
        return Locations.child(tableLocation, PATH);
    }

    List<String> list(String prefix) {
        return StorageFiles.files(fileSystem, location()).stream()
                .filter(note -> Locations.name(note).startsWith(prefix) && note.endsWith(EXTENSION))
                .toList();
    }

    /** A note of another format version, which may protect any of the table's files. */
    Optional<String> findUnknown() {
        return StorageFiles.files(fileSystem, location()).stream()
                // Hadoop's checksums begin with a dot
                .filter(note ->
                        !note.endsWith(EXTENSION) && !Locations.name(note).startsWith("."))
                .findFirst();
    }

    String newNote(String prefix) {
        return Locations.child(location(), prefix + "-" + UUID.randomUUID() + EXTENSION);
    }

    void write(String note, byte[] json) {
        StorageFiles.write(fileSystem, note, json);
    }

    <T> T read(String note, JsonCodec<T> codec) {
        byte[] json = TableMetadataFiles.readJson(fileSystem.newInputFile(Locations.parse(note)));
        try {
            return codec.fromJson(json);
        } catch (IllegalArgumentException e) {
            throw TableMetadataFiles.damaged(note, e);
        }
    }
}
