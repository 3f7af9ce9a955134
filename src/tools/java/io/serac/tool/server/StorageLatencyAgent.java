package io.serac.tool.server;

import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes local files as slow as an object store, for both connectors alike: each method that would be a request to S3
 * first sleeps. Serac is also told that its files are remote, so that it plans its reads as it would for S3.
 */
public final class StorageLatencyAgent implements ClassFileTransformer {
    private static final String TRINO = "io/trino/filesystem/local/";
    private static final String SERAC = "io/serac/storage/";
    private static final String IS_LOCAL = "isLocal";

    /** The methods to change, by class. */
    static final Map<String, Set<String>> METHODS = Map.of(
            TRINO + "LocalInput", Set.of("readFully", "readTail"),
            TRINO + "LocalInputFile", Set.of("newStream", "exists"),
            TRINO + "LocalOutputFile", Set.of("create", "createOrOverwrite"),
            TRINO + "LocalFileSystem", Set.of("listFiles", "listDirectories", "deleteFile"),
            SERAC + "ChannelInput", Set.of("readFully"),
            SERAC + "LocalStorage", Set.of("listFiles", "listDirectories", "deleteFile"),
            SERAC + "FileSystemFile", Set.of(IS_LOCAL));

    private final long millis;

    StorageLatencyAgent(long millis) {
        this.millis = millis;
    }

    public static void premain(String millis, Instrumentation instrumentation) {
        instrumentation.addTransformer(new StorageLatencyAgent(Long.parseLong(millis)));
    }

    @Override
    public byte @Nullable [] transform(
            ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] bytes) {
        Set<String> methods = name == null ? null : METHODS.get(name);
        if (methods == null) {
            return null;
        }
        ClassFile classFile = ClassFile.of(
                ClassFile.ClassHierarchyResolverOption.of(ClassHierarchyResolver.ofResourceParsing(loader)));
        return classFile.transformClass(classFile.parse(bytes), (type, member) -> {
            if (member instanceof MethodModel method
                    && methods.contains(method.methodName().stringValue())) {
                type.withMethodBody(
                        method.methodName(),
                        method.methodType(),
                        method.flags().flagsMask(),
                        code -> change(method, code));
            } else {
                type.with(member);
            }
        });
    }

    private void change(MethodModel method, CodeBuilder code) {
        if (method.methodName().equalsString(IS_LOCAL)) {
            code.iconst_0().ireturn();
        } else {
            code.loadConstant(millis)
                    .invokestatic(ClassDesc.of(Thread.class.getName()), "sleep", MethodTypeDesc.of(CD_void, CD_long));
            code.transform(method.code().orElseThrow(), CodeTransform.ACCEPT_ALL);
        }
    }
}
