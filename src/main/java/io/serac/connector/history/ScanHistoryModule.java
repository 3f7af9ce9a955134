package io.serac.connector.history;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.multibindings.Multibinder;
import io.trino.spi.connector.SystemTable;

/** Binds the scan history and its tables. */
public final class ScanHistoryModule implements Module {
    @Override
    public void configure(Binder binder) {
        configBinder(binder).bindConfig(ScanHistoryConfig.class);
        binder.bind(ScanHistory.class).in(SINGLETON);
        Multibinder<SystemTable> tables = newSetBinder(binder, SystemTable.class);
        tables.addBinding().to(ScanPlansTable.class).in(SINGLETON);
        tables.addBinding().to(ScanWorkTable.class).in(SINGLETON);
    }
}
