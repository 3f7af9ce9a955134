package io.serac.connector.partial;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

import com.google.inject.Binder;
import com.google.inject.Module;
import io.trino.plugin.base.session.SessionPropertiesProvider;

public final class PartialAggregationModule implements Module {
    @Override
    public void configure(Binder binder) {
        configBinder(binder).bindConfig(PartialAggregationConfig.class);
        newSetBinder(binder, SessionPropertiesProvider.class)
                .addBinding()
                .to(PartialAggregationSettings.class)
                .in(SINGLETON);
        binder.bind(PartialAggregationPushdown.class).in(SINGLETON);
        binder.bind(PartialSplits.class).in(SINGLETON);
        binder.bind(PartialPageSources.class).in(SINGLETON);
    }
}
