package io.serac.format.nested;

import io.trino.spi.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the values of a table's field come from in one Parquet file. */
public sealed interface ColumnSource {
    /** A primitive with one entry for each row, which is null below the leaf's highest definition level. */
    record Flat(Leaf leaf) implements ColumnSource {}

    /** A field that the file lacks, with the same native value in each row. */
    record Constant(Type type, @Nullable Object value) implements ColumnSource {}

    /** A field that is put together from the levels and values of leaves. */
    final class Assembled implements ColumnSource {
        private final String location;
        private final String path;
        private final Type type;
        private final Assembler root;
        private final List<LeafUse> uses;

        Assembled(String location, String path, Type type, Assembler root, List<LeafUse> uses) {
            this.location = location;
            this.path = path;
            this.type = type;
            this.root = root;
            this.uses = List.copyOf(uses);
        }

        public List<Leaf> leaves() {
            return uses.stream().map(LeafUse::leaf).distinct().toList();
        }

        /** Starts on a row group. The reader numbers its leaves in the order in which they are opened. */
        public NestedColumnReader open(LeafPages.Opener opener) {
            List<LeafReader> readers = uses.stream()
                    .map(use -> new LeafReader(use, opener.open(use.leaf(), use.storedType())))
                    .toList();
            return new NestedColumnReader(location, path, type, root, readers);
        }
    }
}
