package io.serac.expression.function.text;

import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.ScalarFunction;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code reverse}, by code points. */
public final class Reverse implements ScalarFunction {
    @Override
    public Set<String> names() {
        return Set.of("reverse");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        if (!call.takesText(1)) {
            return null;
        }
        return Implementation.infallible(row -> SliceUtf8.reverse((Slice) row[0]))
                .build();
    }
}
