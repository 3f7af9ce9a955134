package io.serac.connector.scan;

import static io.trino.spi.type.TimeZoneKey.UTC_KEY;

import io.serac.connector.handle.SeracColumnHandle;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.ResultZones;
import io.serac.plan.Aggregation;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.metrics.Metrics;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.TimestampWithTimeZoneType;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Gives an aggregation's timestamps the zones of their expressions. Summaries hold only instants. */
final class ZonedPageSource implements ConnectorPageSource {
    private final ConnectorPageSource groups;
    private final List<SeracColumnHandle> columns;
    private final List<TimeZoneKey> zones;

    private ZonedPageSource(ConnectorPageSource groups, List<SeracColumnHandle> columns, List<TimeZoneKey> zones) {
        this.groups = groups;
        this.columns = columns;
        this.zones = zones;
    }

    static ConnectorPageSource wrap(
            ConnectorPageSource groups, Aggregation aggregation, List<SeracColumnHandle> columns) {
        List<TimeZoneKey> zones = columns.stream()
                .map(column -> column.type() instanceof TimestampWithTimeZoneType
                        ? Expressions.zone(origin(aggregation, ((Column) column.expression()).fieldId()))
                        : UTC_KEY)
                .toList();
        return zones.stream().allMatch(UTC_KEY::equals) ? groups : new ZonedPageSource(groups, columns, zones);
    }

    /** An aggregate that gives a timestamp gives one of its first argument's values. */
    private static Expression origin(Aggregation aggregation, int output) {
        int keys = aggregation.keys().size();
        return output < keys
                ? aggregation.keys().get(output)
                : aggregation.calls().get(output - keys).arguments().getFirst();
    }

    @Override
    public @Nullable SourcePage getNextSourcePage() {
        SourcePage page = groups.getNextSourcePage();
        if (page == null) {
            return null;
        }
        Block[] blocks = new Block[columns.size()];
        Arrays.setAll(
                blocks, i -> ResultZones.apply(page.getBlock(i), columns.get(i).type(), zones.get(i)));
        return SourcePage.create(new Page(page.getPositionCount(), blocks));
    }

    @Override
    public CompletableFuture<?> isBlocked() {
        return groups.isBlocked();
    }

    @Override
    public boolean isFinished() {
        return groups.isFinished();
    }

    @Override
    public long getCompletedBytes() {
        return groups.getCompletedBytes();
    }

    @Override
    public OptionalLong getCompletedPositions() {
        return groups.getCompletedPositions();
    }

    @Override
    public long getReadTimeNanos() {
        return groups.getReadTimeNanos();
    }

    @Override
    public Metrics getMetrics() {
        return groups.getMetrics();
    }

    @Override
    public void close() throws IOException {
        groups.close();
    }
}
