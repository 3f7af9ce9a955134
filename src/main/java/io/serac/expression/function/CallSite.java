package io.serac.expression.function;

import static io.airlift.slice.Slices.utf8Slice;

import io.airlift.slice.Slice;
import io.serac.expression.value.NativeValues;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a definition may know of a call.
 *
 * @param type the result's type, which the engine has chosen
 * @param zone the zone of the first argument that has one, or else the session's
 * @param locale the session's
 */
public record CallSite(String name, List<Argument> arguments, Type type, TimeZoneKey zone, Locale locale) {
    /** @param constant the native value, if the argument is a literal other than null */
    public record Argument(Type type, @Nullable Object constant) {}

    public CallSite {
        arguments = List.copyOf(arguments);
    }

    public int arity() {
        return arguments.size();
    }

    public Type argumentType(int index) {
        return arguments.get(index).type();
    }

    /** Whether there are this many arguments, and all are varchar. */
    public boolean takesText(int count) {
        return arity() == count && IntStream.range(0, count).allMatch(this::isText);
    }

    public boolean isText(int index) {
        return index < arity() && argumentType(index) instanceof VarcharType;
    }

    public boolean isInteger(int index) {
        return index < arity() && NativeValues.isInteger(argumentType(index));
    }

    public @Nullable Object constant(int index) {
        return index < arity() ? arguments.get(index).constant() : null;
    }

    /** The argument if it is a constant of valid text. */
    public @Nullable String constantText(int index) {
        if (isText(index) && constant(index) instanceof Slice text) {
            String decoded = text.toStringUtf8();
            return utf8Slice(decoded).equals(text) ? decoded : null;
        }
        return null;
    }

    public @Nullable Long constantInteger(int index) {
        return isInteger(index) ? (Long) constant(index) : null;
    }
}
