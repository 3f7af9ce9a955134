package io.serac.expression.formula;

import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;

/** Defines classes that no loader holds on to, so that each unloads with its last instance. */
final class HiddenClasses {
    private HiddenClasses() {}

    static <T> T instantiate(byte[] classFile, Object data, Class<T> type) {
        try {
            return MethodHandles.lookup()
                    .defineHiddenClassWithClassData(classFile, data, true)
                    .lookupClass()
                    .asSubclass(type)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot define a " + type.getSimpleName(), e);
        }
    }

    static <T> T data(MethodHandles.Lookup lookup, Class<T> type) {
        try {
            return MethodHandles.classData(lookup, ConstantDescs.DEFAULT_NAME, type);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
