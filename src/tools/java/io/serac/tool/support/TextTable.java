package io.serac.tool.support;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Lays out rows in columns. */
public final class TextTable {
    private TextTable() {}

    public static List<String> lines(List<List<Object>> rows) {
        if (rows.isEmpty()) {
            return List.of();
        }
        int[] widths = new int[rows.getFirst().size()];
        for (List<Object> row : rows) {
            for (int column = 0; column < widths.length - 1; column++) {
                widths[column] =
                        Math.max(widths[column], String.valueOf(row.get(column)).length());
            }
        }
        List<String> lines = new ArrayList<>();
        for (List<Object> row : rows) {
            lines.add(IntStream.range(0, widths.length)
                    .mapToObj(column -> Strings.padEnd(String.valueOf(row.get(column)), widths[column], ' '))
                    .collect(joining("  ")));
        }
        return lines;
    }
}
