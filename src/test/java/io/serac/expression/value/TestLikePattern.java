package io.serac.expression.value;

import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.airlift.slice.Slices;
import io.serac.expression.RandomRows;
import io.serac.vector.BytesVector;
import io.serac.vector.Vectors;
import io.trino.likematcher.LikeMatcher;
import io.trino.spi.block.BlockBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class TestLikePattern {
    @Test
    void testAgreesWithTheEngine() {
        Random random = new Random(1);
        for (int i = 0; i < 3000; i++) {
            String pattern = RandomRows.text(random, List.of("a", "ab", "ba", "é", "😀", "%", "%", "%", "_", "\\"), 6);
            List<String> texts = Stream.generate(() -> RandomRows.text(
                            random, List.of("a", "a", "b", "b", "é", "😀", "%", "\\"), 1 << random.nextInt(6)))
                    .limit(20)
                    .toList();
            Optional<Character> escape = Optional.of('\\').filter(_ -> random.nextBoolean());
            Optional<String> respelled = LikePattern.respell(pattern, escape);
            if (respelled.isEmpty()) {
                assertThatThrownBy(() -> LikeMatcher.compile(pattern, escape)).hasMessageContaining("Escape character");
                continue;
            }
            if (!LikePattern.matchesAsTheEngine(pattern)) {
                continue;
            }
            BlockBuilder block = VARCHAR.createBlockBuilder(null, texts.size());
            texts.forEach(text -> VARCHAR.writeString(block, text));
            int[] order = random.nextBoolean()
                    ? IntStream.range(0, 20).filter(_ -> random.nextInt(4) > 0).toArray()
                    : random.ints(20, 0, 20).toArray();
            BytesVector vector = (BytesVector)
                    Vectors.fromBlock(block.buildValueBlock(), VARCHAR).gather(order, order.length);

            LikeMatcher engine = LikeMatcher.compile(pattern, escape, i % 10 == 0);
            int[] positions = new int[order.length];
            int count = new LikePattern(respelled.get()).select(vector, positions);
            assertThat(Arrays.copyOf(positions, count))
                    .as("%s on %s", pattern, texts)
                    .isEqualTo(IntStream.range(0, order.length)
                            .filter(row -> engine.match(texts.get(order[row]).getBytes(UTF_8)))
                            .toArray());
        }
    }

    @Test
    void testLongPiecesAmongNearMatches() {
        Random random = new Random(2);
        int matches = 0;
        for (int i = 0; i < 400; i++) {
            String unit = RandomRows.pick(random, List.of("a", "ab", "é", "aé"));
            String gap = RandomRows.pick(random, List.of("b", "_", "_b", "é_"));
            String pattern = "%" + unit.repeat(random.nextInt(80)) + gap + unit.repeat(random.nextInt(80)) + "%";
            String text = RandomRows.text(random, List.of(unit, unit.repeat(70), unit.repeat(30), "b", "é"), 12);
            boolean expected =
                    LikeMatcher.compile(pattern, Optional.empty(), false).match(text.getBytes(UTF_8));
            assertThat(new LikePattern(pattern).matches(Slices.utf8Slice(text)))
                    .as("%s on %s", pattern, text)
                    .isEqualTo(expected);
            matches += expected ? 1 : 0;
        }
        assertThat(matches).isBetween(50, 350);
    }
}
