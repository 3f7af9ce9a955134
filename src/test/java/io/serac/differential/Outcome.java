package io.serac.differential;

import io.trino.spi.ErrorCode;
import java.util.List;

/** What a statement gave. */
sealed interface Outcome {
    record Rows(String types, List<String> rows) implements Outcome {
        Rows sorted() {
            return new Rows(types, rows.stream().sorted().toList());
        }
    }

    record Failure(ErrorCode code, RuntimeException cause) implements Outcome {
        @Override
        public String toString() {
            return code.getName() + ": " + cause.getMessage();
        }
    }
}
