package io.serac.catalog;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import io.airlift.json.JsonCodec;
import io.airlift.log.Logger;
import io.serac.storage.Locations;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.TrinoException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;

/**
 * Notes of the files that a table must not delete although they lie in its folders: those that it imported or found
 * there, and those that another table uses. A claim is written to the claimant's folder and to that of each table that
 * it concerns, and holds until the claimant's own note is deleted with its table.
 */
public final class FileClaims {
    private static final Logger log = Logger.get(FileClaims.class);
    private static final JsonCodec<Claim> CODEC = JsonCodec.jsonCodec(Claim.class);
    private static final String PREFIX = "claim";

    private final TableMetadata table;
    private final TrinoFileSystem fileSystem;
    private final NoteFolder notes;

    /**
     * @param origin the claimant's own note
     * @param fileNames without their folders, which catalogs spell in different ways
     * @param folders relative to the location of the table that holds this note
     * @param copies in the claimant's own note, the notes in the other tables' folders
     */
    public record Claim(String origin, Set<String> fileNames, Set<String> folders, Set<String> copies) {}

    public FileClaims(TableMetadata table, TrinoFileSystem fileSystem) {
        this.table = table;
        this.fileSystem = fileSystem;
        this.notes = new NoteFolder(fileSystem, table.location());
    }

    /**
     * Claims files that the table imports.
     *
     * @param lenders the locations of tables that may own the files, beyond those that lie around them
     * @param newFile is told of each note before it is written
     */
    public void claimFiles(Collection<String> files, Collection<String> lenders, Consumer<String> newFile) {
        Set<String> concerned = new HashSet<>(lenders);
        concerned.addAll(tablesAround(files.stream().map(Locations::parent).collect(toImmutableSet())));
        claim(files, concerned, _ -> Set.of(), newFile);
    }

    /** Claims the files that the folder held before the table was created, only so that this table leaves them. */
    public void claimFound(Collection<String> files, Consumer<String> newFile) {
        claim(files, Set.of(), _ -> Set.of(), newFile);
    }

    /** Claims the table's data folder, if that lies inside another table. */
    public void claimDataFolder(Consumer<String> newFile) {
        String data = TableLayout.dataFolder(table);
        if (Locations.contains(table.location(), data)) {
            return;
        }
        Set<String> hosts = tablesAround(Set.of(data));
        if (!hosts.isEmpty()) {
            claim(List.of(), hosts, host -> Set.of(String.join("/", TableLayout.steps(host, data))), newFile);
        }
    }

    /** The claims that hold, by their notes. */
    Map<String, Claim> live() {
        Map<String, Claim> live = new HashMap<>();
        for (String note : allNotes()) {
            Claim claim = notes.read(note, CODEC);
            if (isOwn(note, claim) || mayExist(claim.origin())) {
                live.put(note, claim);
            }
        }
        return live;
    }

    List<String> allNotes() {
        return notes.list(PREFIX);
    }

    static boolean isOwn(String note, Claim claim) {
        return Locations.name(note).equals(Locations.name(claim.origin()));
    }

    /** The notes that the table has left in other tables' folders. */
    static List<String> copies(Map<String, Claim> live) {
        return live.entrySet().stream()
                .filter(note -> isOwn(note.getKey(), note.getValue()))
                .flatMap(note -> note.getValue().copies().stream())
                // Whoever may write to the table's folder could name any file here
                .filter(copy -> Locations.name(copy).startsWith(PREFIX)
                        && Locations.parent(copy).endsWith(NoteFolder.PATH))
                .toList();
    }

    private void claim(
            Collection<String> files,
            Set<String> otherTables,
            Function<String, Set<String>> foldersIn,
            Consumer<String> newFile) {
        Set<String> names = files.stream().map(Locations::name).collect(toImmutableSet());
        Map<String, String> copies = otherTables.stream()
                .filter(other -> !Locations.canonical(other).equals(Locations.canonical(table.location())))
                .collect(toImmutableMap(other -> other, other -> new NoteFolder(fileSystem, other).newNote(PREFIX)));
        String origin = notes.newNote(PREFIX);
        write(origin, new Claim(origin, names, Set.of(), Set.copyOf(copies.values())), newFile);
        copies.forEach((other, note) -> {
            try {
                write(note, new Claim(origin, names, foldersIn.apply(other), Set.of()), newFile);
            } catch (TrinoException e) {
                log.warn("%s will not know that %s uses its files: %s", other, table.location(), e.getMessage());
            }
        });
    }

    private void write(String note, Claim claim, Consumer<String> newFile) {
        newFile.accept(note);
        notes.write(note, CODEC.toJsonBytes(claim));
    }

    private boolean mayExist(String note) {
        try {
            return StorageFiles.exists(fileSystem, note);
        } catch (TrinoException _) {
            return true;
        }
    }

    private Set<String> tablesAround(Set<String> folders) {
        Set<String> seen = new HashSet<>();
        Set<String> tables = new HashSet<>();
        for (String start : folders) {
            for (String folder = Locations.withoutTrailingSlashes(start);
                    seen.add(folder);
                    folder = Locations.parent(folder)) {
                try {
                    if (!TableLayout.isGeneratedFolder(Locations.name(folder))
                            && StorageFiles.holdsTable(fileSystem, folder)) {
                        tables.add(folder);
                    }
                    if (Locations.folder(folder).path().isEmpty()) {
                        break;
                    }
                } catch (TrinoException _) {
                    // The top of what this catalog may reach
                    break;
                }
            }
        }
        return tables;
    }
}
