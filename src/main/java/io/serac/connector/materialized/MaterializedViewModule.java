package io.serac.connector.materialized;

import static io.airlift.configuration.ConfigBinder.configBinder;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.Scopes;
import com.google.inject.multibindings.ProvidesIntoSet;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.session.PropertyMetadata;
import java.util.List;

public final class MaterializedViewModule implements Module {
    @Override
    public void configure(Binder binder) {
        configBinder(binder).bindConfig(MaterializedViewConfig.class);
        binder.bind(MaterializedViewServices.class).in(Scopes.SINGLETON);
    }

    @ProvidesIntoSet
    static SessionPropertiesProvider sessionProperties(MaterializedViewConfig config) {
        return () -> List.of(PropertyMetadata.booleanProperty(
                MaterializedViewRefresh.INCREMENTAL,
                "Refresh a materialized view from appended rows alone, where that gives the same result",
                config.isIncrementalRefresh(),
                false));
    }
}
