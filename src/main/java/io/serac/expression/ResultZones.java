package io.serac.expression;

import static io.trino.spi.type.DateTimeEncoding.packDateTimeWithZone;
import static io.trino.spi.type.DateTimeEncoding.unpackMillisUtc;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;

import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;

/**
 * Vectors hold timestamps with time zone as instants, and give them to the engine in UTC. An expression has one zone for
 * all rows, {@link Expressions#zone}, which its results get here on their way out.
 */
public final class ResultZones {
    private ResultZones() {}

    /** The same instants in the zone. A block of another type stays as it is. */
    public static Block apply(Block block, Type type, TimeZoneKey zone) {
        if (zone.equals(UTC_KEY) || !(type instanceof TimestampWithTimeZoneType zoned)) {
            return block;
        }
        if (block instanceof RunLengthEncodedBlock run) {
            return RunLengthEncodedBlock.create(apply(run.getValue(), type, zone), run.getPositionCount());
        }
        if (block instanceof DictionaryBlock encoded) {
            return encoded.createProjection(apply(encoded.getDictionary(), type, zone));
        }
        BlockBuilder result = type.createBlockBuilder(null, block.getPositionCount());
        for (int i = 0; i < block.getPositionCount(); i++) {
            if (block.isNull(i)) {
                result.appendNull();
            } else if (zoned.isShort()) {
                type.writeLong(result, packDateTimeWithZone(unpackMillisUtc(type.getLong(block, i)), zone));
            } else {
                LongTimestampWithTimeZone value = (LongTimestampWithTimeZone) type.getObject(block, i);
                type.writeObject(
                        result,
                        LongTimestampWithTimeZone.fromEpochMillisAndFraction(
                                value.getEpochMillis(), value.getPicosOfMilli(), zone));
            }
        }
        return result.build();
    }
}
