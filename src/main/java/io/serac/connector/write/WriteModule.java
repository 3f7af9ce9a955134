package io.serac.connector.write;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.Provides;
import com.google.inject.Scopes;
import com.google.inject.Singleton;
import com.google.inject.multibindings.Multibinder;
import io.airlift.configuration.ConfigBinder;
import io.serac.cache.NodeCache;
import io.serac.connector.session.SessionSettings;
import io.serac.delete.DeleteLoader;
import io.serac.format.parquet.page.ParquetFiles;
import io.serac.manifest.ManifestCache;
import io.serac.plan.FilePlanner;
import io.serac.write.commit.Committer;
import io.serac.write.commit.FooterCheck;
import io.serac.write.commit.RowChanges;
import io.trino.plugin.base.session.SessionPropertiesProvider;
import io.trino.spi.connector.ConnectorPageSinkProvider;
import java.util.List;

/** Binds the changing half of the connector. */
public final class WriteModule implements Module {
    @Override
    public void configure(Binder binder) {
        ConfigBinder.configBinder(binder).bindConfig(WriteConfig.class);
        List.of(
                        WriteSession.class,
                        WriteProperties.class,
                        TableSettings.class,
                        WriteServices.class,
                        TableAlterations.class)
                .forEach(type -> binder.bind(type).in(Scopes.SINGLETON));
        binder.bind(TableWrites.class);
        Multibinder.newSetBinder(binder, SessionPropertiesProvider.class)
                .addBinding()
                .to(WriteSession.class);
        binder.bind(ConnectorPageSinkProvider.class).to(SinkProvider.class).in(Scopes.SINGLETON);
    }

    @Provides
    @Singleton
    static Committer committer(ManifestCache manifests) {
        return new Committer((session, snapshot) ->
                manifests.verify(snapshot, SessionSettings.planOptions(session).trustStatistics()));
    }

    @Provides
    @Singleton
    static RowChanges rowChanges(Committer committer, FilePlanner planner, DeleteLoader deleteLoader, NodeCache cache) {
        return new RowChanges(committer, planner, deleteLoader, new FooterCheck(planner, new ParquetFiles(cache)));
    }
}
