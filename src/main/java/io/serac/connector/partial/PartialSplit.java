package io.serac.connector.partial;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.serac.aggregate.planning.EncodedSummaryPlan;
import io.trino.spi.HostAddress;
import io.trino.spi.connector.ConnectorSplit;
import java.util.List;

/** Units whose groups one driver emits. It depends on no other split, so it can be run again anywhere. */
public final class PartialSplit implements ConnectorSplit {
    private static final int INSTANCE_SIZE = instanceSize(PartialSplit.class);

    private final EncodedSummaryPlan plan;
    private final List<HostAddress> addresses;

    @JsonCreator
    public PartialSplit(@JsonProperty("plan") EncodedSummaryPlan plan) {
        this(plan, List.of());
    }

    PartialSplit(EncodedSummaryPlan plan, List<HostAddress> addresses) {
        this.plan = plan;
        this.addresses = addresses;
    }

    @JsonProperty
    public EncodedSummaryPlan plan() {
        return plan;
    }

    /** The worker that may have the units' summaries. A preference only. */
    @Override
    public List<HostAddress> getAddresses() {
        return addresses;
    }

    @Override
    public long getRetainedSizeInBytes() {
        return INSTANCE_SIZE + plan.retainedBytes() + estimatedSizeOf(addresses, HostAddress::getRetainedSizeInBytes);
    }

    @Override
    public String toString() {
        return "partial aggregation of " + plan.decode().unitCount() + " units";
    }
}
