package io.serac.differential;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A piece of SQL that knows how it can be made smaller.
 *
 * @param kind null for a clause that nothing else can replace
 * @param minParts parts may be dropped until so many are left
 */
record Sql(Kind kind, Function<List<Sql>, String> renderer, List<Sql> parts, int minParts) {
    /** Each {@code ?} in the template stands for the next part. */
    static Sql of(Kind kind, String template, List<Sql> parts) {
        List<String> pieces = Splitter.on('?').splitToList(template);
        return new Sql(
                kind,
                current -> IntStream.range(0, current.size())
                                .mapToObj(i -> pieces.get(i) + current.get(i))
                                .collect(joining())
                        + pieces.getLast(),
                parts,
                parts.size());
    }

    static Sql of(String template, Sql... parts) {
        return of(null, template, List.of(parts));
    }

    static Sql text(Kind kind, String text) {
        return new Sql(kind, _ -> text, List.of(), 0);
    }

    /** For text that depends on what the parts have become, such as the ordinals of a GROUP BY. */
    static Sql computed(Function<List<Sql>, String> renderer, Sql... parts) {
        return new Sql(null, renderer, List.of(parts), parts.length);
    }

    /** With no part left, the prefix goes too. */
    static Sql list(String prefix, String separator, int minParts, List<Sql> parts) {
        return new Sql(
                null,
                current -> current.isEmpty()
                        ? ""
                        : current.stream().map(Sql::toString).collect(joining(separator, prefix, "")),
                List.copyOf(parts),
                minParts);
    }

    /** Each way to take one step towards a shorter text, the boldest first. */
    Stream<Sql> smaller() {
        Stream<Sql> replacements = kind == null
                ? Stream.empty()
                : Stream.concat(
                        Stream.of(text(kind, kind.simplest())), descendants().filter(part -> part.kind == kind));
        Stream<Sql> withoutAPart =
                IntStream.range(0, parts.size() > minParts ? parts.size() : 0).mapToObj(i -> replacing(i, List.of()));
        Stream<Sql> withASmallerPart = IntStream.range(0, parts.size())
                .boxed()
                .flatMap(i -> parts.get(i).smaller().map(part -> replacing(i, List.of(part))));
        int length = toString().length();
        return Stream.of(replacements, withoutAPart, withASmallerPart)
                .flatMap(Function.identity())
                .filter(candidate -> candidate.toString().length() < length);
    }

    private Stream<Sql> descendants() {
        return parts.stream().flatMap(part -> Stream.concat(Stream.of(part), part.descendants()));
    }

    private Sql replacing(int index, List<Sql> replacement) {
        List<Sql> changed = new ArrayList<>(parts);
        changed.remove(index);
        changed.addAll(index, replacement);
        return new Sql(kind, renderer, changed, minParts);
    }

    @Override
    public String toString() {
        return renderer.apply(parts);
    }
}
