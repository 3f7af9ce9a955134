# Trino with Serac's plugin and planner extension. Run `mvn package -DskipTests` first.
FROM trinodb/trino:483

COPY plugin/serac /usr/lib/trino/plugin/serac
COPY plugin/serac-planner.jar /usr/lib/trino/lib/

# One image serves every node: the extension does nothing on a worker.
RUN sed -i 's/^main-class=.*/main-class=io.serac.planner.SeracServer/' /usr/lib/trino/bin/launcher.properties \
    && grep -q SeracServer /usr/lib/trino/bin/launcher.properties
