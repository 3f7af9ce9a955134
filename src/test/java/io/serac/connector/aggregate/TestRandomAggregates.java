package io.serac.connector.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.testing.SeracQueryRunner;
import io.trino.Session;
import io.trino.spi.type.TimeZoneKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TestRandomAggregates {
    private static final int QUERIES = Integer.getInteger("serac.random-aggregates", 40);

    /** A server of its own, since the tiny budget holds for a whole node. */
    @AutoClose
    private final Queries queries = Queries.start(SeracQueryRunner.builder());

    @Test
    void agreeWithTrinoColdWarmAndInATinyCache() {
        RandomAggregates random = new RandomAggregates(1, "random_rows");
        random.createTable(queries.root());
        for (int index = 0; index < QUERIES; index++) {
            if (index == QUERIES / 2) {
                Map<String, String> properties = new HashMap<>(SeracQueryRunner.catalogProperties(queries.runner()));
                properties.put("serac.cache.max-size", "64kB");
                queries.runner().createCatalog("tiny_cache", "serac", properties);
            }
            String sql = random.nextQuery();
            TimeZoneKey zone = TimeZoneKey.getTimeZoneKey(index % 2 == 0 ? "UTC" : "America/Los_Angeles");
            Queries zoned = queries.with(Session.builder(queries.session()).setTimeZoneKey(zone))
                    .with("verify_summaries", "true");

            List<String> expected = zoned.expected(sql);
            if (index % 5 == 0) {
                queries.execute("CALL system.flush_caches()");
            }
            for (int run = 0; run < 2; run++) {
                assertThat(Queries.sorted(zoned.execute(sql)))
                        .as("%s in %s", sql, zone)
                        .isEqualTo(expected);
            }
        }
    }
}
