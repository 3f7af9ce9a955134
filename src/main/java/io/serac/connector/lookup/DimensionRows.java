package io.serac.connector.lookup;

import io.serac.aggregate.execution.AggregationStepper;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.kernel.Projection;
import io.serac.plan.ScanUnit;
import io.serac.scan.TableScanner;
import io.serac.vector.Batch;
import io.serac.vector.BatchReader;
import io.serac.vector.Vectors;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Emits the rows of a dimension that is not aggregated, a batch at a time. */
final class DimensionRows implements AggregationStepper {
    private final TableScanner scanner;
    private final Queue<ScanUnit> units;
    private final List<Expression> columns;
    private final List<Projection> projections;

    private @Nullable BatchReader reader;
    private @Nullable Page page;

    DimensionRows(TableScanner scanner, List<ScanUnit> units, List<Expression> columns) {
        this.scanner = scanner;
        this.units = new ArrayDeque<>(units);
        this.columns = columns;
        projections = columns.stream().map(scanner.evaluators()::projection).toList();
    }

    @Override
    public CompletableFuture<?> step() {
        if (reader == null) {
            reader = scanner.openOwnRows(units.remove(), Expressions.fieldIds(columns));
        }
        Batch batch = reader.next();
        if (batch == null) {
            closeReader();
        } else if (batch.size() > 0) {
            Block[] blocks = new Block[columns.size()];
            Arrays.setAll(
                    blocks,
                    column -> Vectors.toBlock(
                            projections.get(column).evaluate(batch),
                            columns.get(column).type()));
            page = new Page(batch.size(), blocks);
        }
        return READY;
    }

    @Override
    public @Nullable Page takePage() {
        Page taken = page;
        page = null;
        return taken;
    }

    @Override
    public boolean isFinished() {
        return units.isEmpty() && reader == null && page == null;
    }

    @Override
    public long reservedBytes() {
        return reader == null ? 0 : reader.retainedBytes();
    }

    @Override
    public void close() {
        units.clear();
        page = null;
        closeReader();
    }

    private void closeReader() {
        BatchReader open = reader;
        reader = null;
        if (open != null) {
            open.close();
        }
    }
}
