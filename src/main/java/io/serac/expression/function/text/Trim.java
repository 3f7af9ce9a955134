package io.serac.expression.function.text;

import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.ScalarFunction;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** {@code trim}, {@code ltrim} and {@code rtrim}, of white space or of constant characters. */
public final class Trim implements ScalarFunction {
    @Override
    public Set<String> names() {
        return Set.of("trim", "ltrim", "rtrim");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        String characters = call.constantText(1);
        if (!call.isText(0) || (call.arity() > 1 && characters == null)) {
            return null;
        }
        UnaryOperator<Slice> function = characters == null
                ? ofWhiteSpace(call.name())
                : ofCodePoints(call.name(), characters.codePoints().toArray());
        return Implementation.infallible(row -> function.apply((Slice) row[0])).build();
    }

    private static UnaryOperator<Slice> ofWhiteSpace(String name) {
        return switch (name) {
            case "ltrim" -> SliceUtf8::leftTrim;
            case "rtrim" -> SliceUtf8::rightTrim;
            default -> SliceUtf8::trim;
        };
    }

    private static UnaryOperator<Slice> ofCodePoints(String name, int[] codePoints) {
        return switch (name) {
            case "ltrim" -> text -> SliceUtf8.leftTrim(text, codePoints);
            case "rtrim" -> text -> SliceUtf8.rightTrim(text, codePoints);
            default -> text -> SliceUtf8.trim(text, codePoints);
        };
    }
}
