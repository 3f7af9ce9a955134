package io.serac.connector.aggregate;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.serac.aggregate.planning.EncodedSummaryPlan;
import io.trino.spi.HostAddress;
import io.trino.spi.connector.ConnectorSplit;
import java.util.List;

/** The owner of an aggregation, which has a plan for each of its parts, or one of its helpers, which has none. */
public final class AggregateSplit implements ConnectorSplit {
    private static final int INSTANCE_SIZE = instanceSize(AggregateSplit.class);

    private final String queueId;
    private final List<EncodedSummaryPlan> plans;
    private final List<HostAddress> addresses;

    @JsonCreator
    public AggregateSplit(
            @JsonProperty("queueId") String queueId, @JsonProperty("plans") List<EncodedSummaryPlan> plans) {
        this(queueId, plans, List.of());
    }

    AggregateSplit(String queueId, List<EncodedSummaryPlan> plans, List<HostAddress> addresses) {
        this.queueId = queueId;
        this.plans = plans;
        this.addresses = addresses;
    }

    @JsonProperty
    public String queueId() {
        return queueId;
    }

    @JsonProperty
    public List<EncodedSummaryPlan> plans() {
        return plans;
    }

    /** A preference only: a retry may run anywhere. */
    @Override
    public List<HostAddress> getAddresses() {
        return addresses;
    }

    @Override
    public long getRetainedSizeInBytes() {
        return INSTANCE_SIZE
                + estimatedSizeOf(queueId)
                + estimatedSizeOf(plans, EncodedSummaryPlan::retainedBytes)
                + estimatedSizeOf(addresses, HostAddress::getRetainedSizeInBytes);
    }

    @Override
    public String toString() {
        return (plans.isEmpty() ? "helper of " : "owner of ") + queueId;
    }
}
