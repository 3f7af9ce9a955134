package io.serac.expression;

import static io.trino.spi.type.TimeZoneKey.UTC_KEY;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A call of a {@link ScalarFunction}. It holds the zone and the locale that the function depends on, and no others. */
public final class FunctionCall implements Expression {
    private final String name;
    private final List<Expression> arguments;
    private final Type type;
    private final Implementation implementation;
    private final int hashCode;

    private FunctionCall(String name, List<Expression> arguments, Type type, Implementation implementation) {
        this.name = name;
        this.arguments = List.copyOf(arguments);
        this.type = type;
        this.implementation = implementation;
        hashCode = Objects.hash(name, arguments, type, implementation.zone());
    }

    /** Empty if no definition takes these arguments. The zone and the locale are as in {@link CallSite}. */
    static Optional<FunctionCall> bind(
            String name, List<Expression> arguments, Type type, TimeZoneKey zone, Locale locale) {
        List<CallSite.Argument> described = arguments.stream()
                .map(argument -> new CallSite.Argument(
                        argument.type(), argument instanceof Literal literal ? literal.value() : null))
                .toList();
        return Optional.ofNullable(ScalarFunctions.bind(new CallSite(name, described, type, zone, locale)))
                .map(implementation -> new FunctionCall(name, arguments, type, implementation));
    }

    /** A call in UTC that some definition is known to take. */
    public static FunctionCall of(String name, Type type, Expression... arguments) {
        return of(name, List.of(arguments), type, UTC_KEY, Locale.ROOT);
    }

    @JsonCreator
    public static FunctionCall of(
            @JsonProperty("name") String name,
            @JsonProperty("arguments") List<Expression> arguments,
            @JsonProperty("type") Type type,
            @JsonProperty("zone") TimeZoneKey zone,
            @JsonProperty("locale") Locale locale) {
        return bind(name, arguments, type, zone, locale)
                .orElseThrow(() -> new IllegalArgumentException("No function " + name + " of " + arguments));
    }

    @JsonProperty
    public String name() {
        return name;
    }

    @JsonProperty
    @Override
    public List<Expression> arguments() {
        return arguments;
    }

    @JsonProperty
    @Override
    public Type type() {
        return type;
    }

    @JsonProperty
    public TimeZoneKey zone() {
        return implementation.zone();
    }

    @JsonProperty
    public Locale locale() {
        return implementation.locale();
    }

    public Implementation implementation() {
        return implementation;
    }

    /** The literals among the arguments must stay, since the function may be bound to them. */
    @Override
    public Expression withArguments(List<Expression> replacements) {
        return of(name, replacements, type, zone(), locale());
    }

    @Override
    public String format(IntFunction<String> columnNames) {
        List<String> texts =
                arguments.stream().map(argument -> argument.format(columnNames)).toList();
        Function<List<String>, String> syntax = implementation.syntax();
        if (syntax != null) {
            return syntax.apply(texts);
        }
        return name.equals("$cast") || name.equals("$try_cast")
                ? "CAST(" + texts.getFirst() + " AS " + type + ")"
                : name + "(" + String.join(", ", texts) + ")";
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FunctionCall call
                && hashCode == call.hashCode
                && name.equals(call.name)
                && type.equals(call.type)
                && zone().equals(call.zone())
                && locale().equals(call.locale())
                && arguments.equals(call.arguments);
    }

    @Override
    public int hashCode() {
        return hashCode;
    }

    @Override
    public String toString() {
        return format();
    }
}
