package io.serac.catalog;

import io.airlift.json.JsonCodec;
import io.serac.storage.Locations;
import io.trino.filesystem.TrinoFileSystem;
import java.util.List;
import java.util.UUID;

/**
 * The hidden folder of a table in which Serac notes who else uses the table's files. Notes are small JSON files that
 * never change, so writers need no lock.
 */
record NoteFolder(TrinoFileSystem fileSystem, String tableLocation) {
    static final String NAME = "_serac";
    static final String PATH = "metadata/" + NAME;

    String location() {
        return Locations.child(tableLocation, PATH);
    }

    List<String> list(String prefix) {
        return StorageFiles.files(fileSystem, location()).stream()
                .filter(note -> Locations.name(note).startsWith(prefix) && note.endsWith(".json"))
                .toList();
    }

    String newNote(String prefix) {
        return Locations.child(location(), "%s-%s.json".formatted(prefix, UUID.randomUUID()));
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
