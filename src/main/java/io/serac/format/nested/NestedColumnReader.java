package io.serac.format.nested;

import static com.google.common.base.Preconditions.checkArgument;

import io.serac.format.FileErrors;
import io.serac.vector.Vector;
import io.serac.vector.Vectors;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.function.Supplier;

/** Reads one assembled field of one row group. */
public final class NestedColumnReader {
    private final String location;
    private final String path;
    private final Type type;
    private final Assembler root;
    private final List<LeafReader> leaves;

    NestedColumnReader(String location, String path, Type type, Assembler root, List<LeafReader> leaves) {
        this.location = location;
        this.path = path;
        this.type = type;
        this.root = root;
        this.leaves = leaves;
    }

    /**
     * The values of the rows {@code firstRow + positions[i]} of the row group. Positions ascend, and each call begins
     * after the last row of the call before it.
     */
    public Vector read(long firstRow, int[] positions, int size) {
        return namingColumn(() -> {
            Block block = root.assemble(leaves.stream()
                    .map(leaf -> leaf.read(firstRow, positions, size))
                    .toList());
            checkArgument(block.getPositionCount() == size, "its levels do not match its rows");
            return Vectors.fromBlock(block, type);
        });
    }

    /** Moves a repeated leaf forward to this row, and gives the entry of its chunk at which the row begins. */
    public long skipTo(int leaf, long row) {
        return namingColumn(() -> leaves.get(leaf).skipToEntry(row));
    }

    private <T> T namingColumn(Supplier<T> read) {
        try {
            return read.get();
        } catch (TrinoException e) {
            throw FileErrors.damaged(location, e);
        } catch (RuntimeException e) {
            throw FileErrors.damaged(
                    location, new IllegalArgumentException("column %s: %s".formatted(path, e.getMessage()), e));
        }
    }

    public long retainedBytes() {
        return leaves.stream().mapToLong(LeafReader::retainedBytes).sum();
    }
}
