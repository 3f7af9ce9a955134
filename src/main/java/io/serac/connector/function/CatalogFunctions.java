package io.serac.connector.function;

import com.google.inject.Inject;
import io.serac.connector.aggregate.MergeFunctions;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorTableFunction;
import io.trino.plugin.base.classloader.ClassLoaderSafeTableFunctionProcessorProvider;
import io.trino.spi.function.AggregationFunctionMetadata;
import io.trino.spi.function.AggregationImplementation;
import io.trino.spi.function.BoundSignature;
import io.trino.spi.function.FunctionDependencies;
import io.trino.spi.function.FunctionId;
import io.trino.spi.function.FunctionMetadata;
import io.trino.spi.function.FunctionProvider;
import io.trino.spi.function.InvocationConvention;
import io.trino.spi.function.ScalarFunctionImplementation;
import io.trino.spi.function.SchemaFunctionName;
import io.trino.spi.function.table.ConnectorTableFunction;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import io.trino.spi.function.table.TableFunctionProcessorProvider;
import java.util.List;
import java.util.Set;

/** Finds each of a catalog's functions for the engine. */
public final class CatalogFunctions implements FunctionProvider {
    static final String SCHEMA = "system";

    private final MergeFunctions merges;
    private final TableChangesFunction tableChanges;
    private final ChangeReaders changeReaders;

    @Inject
    CatalogFunctions(MergeFunctions merges, TableChangesFunction tableChanges, ChangeReaders changeReaders) {
        this.merges = merges;
        this.tableChanges = tableChanges;
        this.changeReaders = changeReaders;
    }

    public Set<ConnectorTableFunction> tableFunctions() {
        return Set.of(new ClassLoaderSafeConnectorTableFunction(
                tableChanges, getClass().getClassLoader()));
    }

    /** Without the hidden ones. */
    public List<FunctionMetadata> list(String schema) {
        return schema.equals(SCHEMA) ? List.of(BucketFunction.METADATA) : List.of();
    }

    public List<FunctionMetadata> find(SchemaFunctionName name) {
        return name.functionName().equals(BucketFunction.NAME) ? list(name.schemaName()) : merges.find(name);
    }

    public FunctionMetadata metadata(FunctionId id) {
        return id.equals(BucketFunction.METADATA.getFunctionId()) ? BucketFunction.METADATA : merges.metadata(id);
    }

    public AggregationFunctionMetadata aggregationMetadata(FunctionId id) {
        return merges.aggregationMetadata(id);
    }

    @Override
    public ScalarFunctionImplementation getScalarFunctionImplementation(
            FunctionId id,
            BoundSignature signature,
            FunctionDependencies dependencies,
            InvocationConvention convention) {
        return BucketFunction.implementation(signature, convention);
    }

    @Override
    public AggregationImplementation getAggregationImplementation(
            FunctionId id, BoundSignature signature, FunctionDependencies dependencies) {
        return merges.getAggregationImplementation(id, signature, dependencies);
    }

    @Override
    public TableFunctionProcessorProvider getTableFunctionProcessorProvider(ConnectorTableFunctionHandle handle) {
        return new ClassLoaderSafeTableFunctionProcessorProvider(
                changeReaders, getClass().getClassLoader());
    }
}
