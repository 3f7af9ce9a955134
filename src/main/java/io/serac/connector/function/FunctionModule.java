package io.serac.connector.function;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.Scopes;

public final class FunctionModule implements Module {
    @Override
    public void configure(Binder binder) {
        binder.bind(CatalogFunctions.class).in(Scopes.SINGLETON);
        binder.bind(TableChangesFunction.class).in(Scopes.SINGLETON);
        binder.bind(ChangeSplits.class).in(Scopes.SINGLETON);
        binder.bind(ChangeReaders.class).in(Scopes.SINGLETON);
    }
}
