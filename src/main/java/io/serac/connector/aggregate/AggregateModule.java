package io.serac.connector.aggregate;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

import com.google.inject.Binder;
import com.google.inject.Module;
import io.trino.plugin.base.session.SessionPropertiesProvider;

/** Binds the three entry points of aggregation, and its settings. */
public final class AggregateModule implements Module {
    @Override
    public void configure(Binder binder) {
        configBinder(binder).bindConfig(AggregateConfig.class);
        newSetBinder(binder, SessionPropertiesProvider.class)
                .addBinding()
                .to(AggregateSettings.class)
                .in(SINGLETON);
        binder.bind(Declines.class).in(SINGLETON);
        binder.bind(MergeFunctions.class).in(SINGLETON);
        binder.bind(AggregationPushdown.class).in(SINGLETON);
        binder.bind(Summarizers.class).in(SINGLETON);
        binder.bind(AggregateSplits.class).in(SINGLETON);
        binder.bind(AggregatePageSources.class).in(SINGLETON);
    }
}
