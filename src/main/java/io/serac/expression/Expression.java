package io.serac.expression;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.function.IntFunction;

/**
 * An expression that Serac evaluates exactly as the engine would. Equal expressions mean the same in every session:
 * a call holds the zone and the locale that it depends on.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Column.class, name = "column"),
    @JsonSubTypes.Type(value = Literal.class, name = "literal"),
    @JsonSubTypes.Type(value = InDomain.class, name = "inDomain"),
    @JsonSubTypes.Type(value = InLookup.class, name = "inLookup"),
    @JsonSubTypes.Type(value = Like.class, name = "like"),
    @JsonSubTypes.Type(value = Call.class, name = "call"),
    @JsonSubTypes.Type(value = FunctionCall.class, name = "function")
})
public sealed interface Expression permits Column, Literal, InDomain, InLookup, Like, Call, FunctionCall {
    Type type();

    List<Expression> arguments();

    /** The same operation on other arguments of the same types. */
    Expression withArguments(List<Expression> replacements);

    /** The expression as SQL-like text, with columns called by the given names. */
    String format(IntFunction<String> columnNames);

    /** The same, with columns called by field id. */
    default String format() {
        return format(fieldId -> "#" + fieldId);
    }
}
