package io.serac.planner;

import com.google.inject.Binder;
import com.google.inject.Scopes;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.trino.server.ServerConfig;
import io.trino.sql.planner.PlanOptimizers;

/** Gives a coordinator the optimizer with Serac's passes. A worker plans nothing, and is left as it is. */
public final class PlannerModule extends AbstractConfigurationAwareModule {
    @Override
    protected void setup(Binder binder) {
        if (buildConfigObject(ServerConfig.class).isCoordinator()) {
            binder.bind(PlanOptimizers.class).to(SeracPlanOptimizers.class).in(Scopes.SINGLETON);
        }
    }
}
