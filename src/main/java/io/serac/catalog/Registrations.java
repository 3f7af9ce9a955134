package io.serac.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.airlift.json.JsonCodec;
import io.airlift.log.Logger;
import io.serac.storage.Locations;
import io.serac.storage.Relocation;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.TableMetadata;

/**
 * Counts a table's names across all catalogs, which cannot see each other. Each {@code register_table} leaves a note in
 * the table's folder, and so does each removal of a name. A table is created with one name, so it has several while
 * the registrations outnumber the removals.
 */
public final class Registrations {
    private static final Logger log = Logger.get(Registrations.class);
    private static final JsonCodec<List<String>> FILES = JsonCodec.listJsonCodec(String.class);

    private final TableMetadata table;
    private final NoteFolder notes;

    Registrations(TableMetadata table, NoteFolder notes) {
        this.table = table;
        this.notes = notes;
    }

    /**
     * The notes that count this name. Those of a copy that needs nothing of the original lie in its own folder. The
     * original finds them only if that is its folder too, under another host name, scheme or link.
     */
    static Registrations of(LoadedTable table) {
        TableMetadata metadata = table.metadata();
        String folder = table.access()
                .relocation()
                .filter(_ -> !mayUseFilesElsewhere(metadata))
                .map(Relocation::realFolder)
                .orElse(metadata.location());
        return new Registrations(metadata, new NoteFolder(table.storage().fileSystem(), folder));
    }

    /** Gives a table a further name. */
    public static void register(
            SeracCatalog catalog, ConnectorSession session, SchemaTableName name, String metadataFile) {
        catalog.registerTable(session, name, metadataFile);
        load(catalog, session, name).ifPresent(Registrations::added);
    }

    /** Removes one of a table's names, and keeps its files. */
    public static void unregister(SeracCatalog catalog, ConnectorSession session, SchemaTableName name) {
        Optional<LoadedTable> table = load(catalog, session, name);
        catalog.unregisterTable(session, name);
        table.ifPresent(Registrations::removed);
    }

    /** A table that Serac cannot read can have a name all the same. */
    private static Optional<LoadedTable> load(SeracCatalog catalog, ConnectorSession session, SchemaTableName name) {
        try {
            return catalog.loadTable(session, name);
        } catch (TrinoException e) {
            log.warn("Other catalogs will not know what became of the name %s: %s", name, e.getMessage());
            return Optional.empty();
        }
    }

    private static void added(LoadedTable table) {
        of(table).write("registered", List.of(table.metadata().metadataFileLocation()));
    }

    /** Call once the table has lost a name, and kept its files. */
    static void removed(LoadedTable table) {
        Registrations registrations = of(table);
        // Below zero names, the removal of one that left no note would cancel a later registration
        if (registrations.countsAnyName()) {
            registrations.write("unregistered", List.copyOf(MetadataHistory.logged(table.metadata())));
        }
    }

    private boolean countsAnyName() {
        try {
            return notes.list(prefix("unregistered")).size()
                    <= notes.list(prefix("registered")).size();
        } catch (TrinoException e) {
            log.warn("Other catalogs will not know that %s was unregistered: %s", table.location(), e.getMessage());
            return false;
        }
    }

    /** The notes of the registrations. Empty if the table has one name. */
    List<String> open() {
        List<String> registered = notes.list(prefix("registered"));
        return registered.isEmpty()
                        || registered.size()
                                <= notes.list(prefix("unregistered")).size()
                ? List.of()
                : registered;
    }

    /** The metadata files at which the other names parted from this one. */
    List<String> sharedVersions() {
        return contents(open());
    }

    /** The file names of the versions that were current, or logged, under a name when it was removed. */
    Set<String> abandonedVersions() {
        return Set.copyOf(contents(notes.list(prefix("unregistered"))));
    }

    List<String> allNotes() {
        return notes.list(prefix(""));
    }

    /** Whether a copy of the table's folder may lack some of its files. */
    private static boolean mayUseFilesElsewhere(TableMetadata metadata) {
        return TableLayout.mayHaveImports(metadata)
                || !Locations.contains(
                        /* folder= */ metadata.location(), /* location= */ TableLayout.dataFolder(metadata));
    }

    private void write(String event, List<String> files) {
        try {
            notes.write(notes.newNote(prefix(event)), FILES.toJsonBytes(files));
        } catch (TrinoException e) {
            // A table may be registered for reading by someone who cannot write to its folder
            log.warn("Other catalogs will not know that %s was %s: %s", table.location(), event, e.getMessage());
        }
    }

    private List<String> contents(List<String> found) {
        return found.stream().flatMap(note -> notes.read(note, FILES).stream()).toList();
    }

    private String prefix(String event) {
        // The UUID is text from a file, and may be anything
        return "name-%s-%s".formatted(Hashing.murmur3_128().hashString(TableMetadataFiles.uuid(table), UTF_8), event);
    }
}
