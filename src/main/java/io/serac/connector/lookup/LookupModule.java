package io.serac.connector.lookup;

import com.google.inject.Binder;
import com.google.inject.Scopes;
import com.google.inject.multibindings.Multibinder;
import io.airlift.configuration.ConfigBinder;
import io.trino.plugin.base.session.SessionPropertiesProvider;

/** Binds the planning and the building of look-ups, and their setting. */
public final class LookupModule implements com.google.inject.Module {
    @Override
    public void configure(Binder binder) {
        ConfigBinder.configBinder(binder).bindConfig(LookupConfig.class);
        Multibinder.newSetBinder(binder, SessionPropertiesProvider.class)
                .addBinding()
                .to(LookupSettings.class)
                .in(Scopes.SINGLETON);
        binder.bind(LookupPlanner.class).in(Scopes.SINGLETON);
        binder.bind(LookupCache.class).in(Scopes.SINGLETON);
        binder.bind(TaskLookups.class);
    }
}
