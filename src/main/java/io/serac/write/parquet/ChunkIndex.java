package io.serac.write.parquet;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** Gathers a column chunk's statistics and page indexes, page by page. */
final class ChunkIndex {
    private static final int PAGE_BOUND_LENGTH = 64;
    private static final int CHUNK_BOUND_LENGTH = 1024;
    private static final ByteBuffer NO_BOUND = ByteBuffer.allocate(0);

    private final LeafColumn leaf;
    private final ColumnIndex columnIndex = new ColumnIndex(
                    new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), BoundaryOrder.UNORDERED)
            .setNull_counts(new ArrayList<>());
    private final List<PageLocation> locations = new ArrayList<>();
    private @Nullable Bounds chunkBounds;
    private @Nullable Bounds previous;
    private boolean ascending = true;
    private boolean descending = true;
    private long nulls;
    private long nans;

    ChunkIndex(LeafColumn leaf) {
        this.leaf = leaf;
    }

    /** The location's offset counts from the chunk's first data page. */
    void addPage(ValueBuffer values, int nullCount, PageLocation location) {
        locations.add(location);
        nulls += nullCount;
        nans += values.countNaNs();
        if (!hasBounds()) {
            return;
        }
        columnIndex.addToNull_counts(nullCount);
        columnIndex.addToNull_pages(values.size() == 0);
        if (values.size() == 0) {
            columnIndex.addToMin_values(NO_BOUND);
            columnIndex.addToMax_values(NO_BOUND);
            return;
        }
        Bounds exact = values.bounds();
        chunkBounds = chunkBounds == null ? exact : chunkBounds.span(exact, leaf);
        Bounds bounds = exact.shorten(leaf.type(), PAGE_BOUND_LENGTH);
        columnIndex.addToMin_values(ByteBuffer.wrap(bounds.lower()));
        columnIndex.addToMax_values(ByteBuffer.wrap(bounds.upper()));
        if (previous != null) {
            int lower = leaf.compare(previous.lower(), bounds.lower());
            int upper = leaf.compare(previous.upper(), bounds.upper());
            ascending &= lower <= 0 && upper <= 0;
            descending &= lower >= 0 && upper >= 0;
        }
        previous = bounds;
    }

    // Parquet has no place for a NaN count, so bounds that left NaNs out would let readers skip them.
    private boolean hasBounds() {
        return leaf.isOrdered() && nans == 0;
    }

    long nanCount() {
        return nans;
    }

    Statistics statistics() {
        Statistics statistics = new Statistics().setNull_count(nulls);
        if (hasBounds() && chunkBounds != null) {
            Bounds bounds = chunkBounds.shorten(leaf.type(), CHUNK_BOUND_LENGTH);
            statistics
                    .setMin_value(bounds.lower())
                    .setIs_min_value_exact(Arrays.equals(bounds.lower(), chunkBounds.lower()));
            statistics
                    .setMax_value(bounds.upper())
                    .setIs_max_value_exact(Arrays.equals(bounds.upper(), chunkBounds.upper()));
        }
        return statistics;
    }

    Optional<ColumnIndex> columnIndex() {
        if (!hasBounds()) {
            return Optional.empty();
        }
        if (ascending || descending) {
            columnIndex.setBoundary_order(ascending ? BoundaryOrder.ASCENDING : BoundaryOrder.DESCENDING);
        }
        return Optional.of(columnIndex);
    }

    OffsetIndex offsetIndex(long firstDataPage) {
        return new OffsetIndex(locations.stream()
                .map(page -> new PageLocation(
                        firstDataPage + page.getOffset(), page.getCompressed_page_size(), page.getFirst_row_index()))
                .toList());
    }
}
