package io.serac.services;

import java.util.Map;
import org.junit.jupiter.api.Test;

final class TestGlueConnectorSmokeTest extends BaseServiceTest {
    @Override
    Map<String, String> startServices() throws Exception {
        return closeAfterClass(new GlueServer()).catalogProperties();
    }

    @Test
    void sharesMaterializedViews() {
        checkSharesMaterializedViews();
    }
}
