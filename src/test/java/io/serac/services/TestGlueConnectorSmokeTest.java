package io.serac.services;

import java.util.Map;

final class TestGlueConnectorSmokeTest extends BaseServiceTest {
    @Override
    Map<String, String> startServices() throws Exception {
        return closeAfterClass(new GlueServer()).catalogProperties();
    }
}
