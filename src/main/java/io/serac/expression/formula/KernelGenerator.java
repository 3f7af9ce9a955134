package io.serac.expression.formula;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;

import io.serac.expression.formula.Program.Apply;
import io.serac.expression.formula.Program.Load;
import io.serac.expression.formula.Program.Output;
import io.serac.expression.formula.Program.Sink;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.stream.Stream;

/**
 * Compiles a program into one loop that keeps each row's intermediate results in registers. The loop calls the
 * primitives' own functions as constants, which the JIT inlines. Nothing from a query's text gets into the class.
 */
public final class KernelGenerator {
    private static final ClassDesc SELF = ClassDesc.of(Kernel.class.getPackageName(), "FusedKernel");
    private static final ClassDesc FRAME = describe(KernelFrame.class);
    private static final ClassDesc KEYS = describe(EncodedKeys.class);
    private static final ClassDesc FUNCTION = describe(LongBinaryOperator.class);
    private static final ClassDesc LONGS = CD_long.arrayType();
    private static final ClassDesc INTS = CD_int.arrayType();
    private static final List<LongBinaryOperator> FUNCTIONS =
            Stream.of(Primitive.values()).map(Primitive::function).toList();

    private final Program program;
    private final CodeBuilder code;
    private final int frame;
    private final int from;
    private final int to;
    private final int row;
    /** Where the row is in the inputs. */
    private final int inputRow;

    // The local variables that hold each instruction's result, its arrays, and each output's array or running sum.
    private final int[] results;
    private final int[] arrays;
    private final int[] ids;
    private final int[] targets;
    private final int[] keyIds;
    private final int[] keyStrides;
    // The array of positions or totals, and the count of positions or the array of groups, by row or by combination.
    private int sink;
    private int cursor;

    private KernelGenerator(Program program, CodeBuilder code) {
        this.program = program;
        this.code = code;
        frame = code.parameterSlot(0);
        from = code.parameterSlot(1);
        to = code.parameterSlot(2);
        row = code.allocateLocal(TypeKind.INT);
        inputRow = program.gaps() ? code.allocateLocal(TypeKind.INT) : row;
        results = new int[program.code().size()];
        arrays = new int[results.length];
        ids = new int[results.length];
        targets = new int[program.outputs().size()];
        keyIds = new int[program.shape().encodedKeys()];
        keyStrides = new int[keyIds.length];
    }

    public static Kernel compile(Program program) {
        byte[] classFile = ClassFile.of()
                .build(
                        SELF,
                        type -> type.withFlags(ClassFile.ACC_FINAL | ClassFile.ACC_SUPER)
                                .withInterfaceSymbols(describe(Kernel.class))
                                .withMethodBody(
                                        ConstantDescs.INIT_NAME,
                                        ConstantDescs.MTD_void,
                                        0,
                                        code -> code.aload(0)
                                                .invokespecial(
                                                        CD_Object, ConstantDescs.INIT_NAME, ConstantDescs.MTD_void)
                                                .return_())
                                .withMethodBody(
                                        "run",
                                        MethodTypeDesc.of(CD_int, FRAME, CD_int, CD_int),
                                        ClassFile.ACC_PUBLIC,
                                        code -> new KernelGenerator(program, code).generate()));
        return HiddenClasses.instantiate(classFile, FUNCTIONS, Kernel.class);
    }

    private void generate() {
        code.iload(from).istore(row);
        Label start = code.newBoundLabel();
        boolean[] scalar = program.scalars();
        for (int i = 0; i < scalar.length; i++) {
            if (scalar[i]) {
                compute(i);
            } else if (program.code().get(i) instanceof Load load) {
                fetchArrays(i, load);
            }
        }
        openSink();
        field("inputRows", INTS);
        int inputRows = store(TypeKind.REFERENCE);

        Label done = code.newLabel();
        Label loop = code.newBoundLabel();
        code.iload(row).iload(to).if_icmpge(done);
        if (program.gaps()) {
            code.aload(inputRows).iload(row).iaload().istore(inputRow);
        }
        for (int i = 0; i < scalar.length; i++) {
            if (!scalar[i]) {
                compute(i);
            }
        }
        emitRow();
        code.iinc(row, 1).goto_(loop);
        code.labelBinding(done);
        closeSink();
        code.iload(to).ireturn();

        // Only sums by group are written as the loop goes. The other sinks keep nothing of a run that fails.
        Label tooNarrow = code.newBoundLabel();
        code.pop().iload(program.sink() == Sink.SUM_BY_GROUP ? row : from).ireturn();
        code.exceptionCatch(start, tooNarrow, tooNarrow, describe(ArithmeticException.class));
    }

    private void fetchArrays(int index, Load load) {
        element(load.source().isValidity() ? "validity" : "values", LONGS, load.slot());
        arrays[index] = store(TypeKind.REFERENCE);
        // Values and validity of one vector share its ids.
        for (int i = 0; i < index; i++) {
            if (program.code().get(i) instanceof Load other && other.slot() == load.slot()) {
                ids[index] = ids[i];
                return;
            }
        }
        element("ids", INTS, load.slot());
        ids[index] = store(TypeKind.REFERENCE);
    }

    private void compute(int index) {
        switch (program.code().get(index)) {
            case Program.Constant constant -> code.loadConstant(constant.value());
            case Program.Parameter parameter ->
                field("parameters", LONGS).loadConstant(parameter.index()).laload();
            case Apply(Primitive primitive, int left, int right) ->
                apply(primitive, () -> code.lload(results[left]), right);
            case Load(Formula.Source source, int slot) -> {
                switch (source) {
                    case SCALAR -> element("values", LONGS, slot).iconst_0().laload();
                    case VALUE -> code.aload(arrays[index]).iload(inputRow).laload();
                    case DICTIONARY_VALUE ->
                        code.aload(arrays[index])
                                .aload(ids[index])
                                .iload(inputRow)
                                .iaload()
                                .laload();
                    case VALIDITY -> bit(code.aload(arrays[index]).iload(inputRow));
                    case DICTIONARY_VALIDITY ->
                        bit(code.aload(arrays[index])
                                .aload(ids[index])
                                .iload(inputRow)
                                .iaload());
                }
            }
        }
        results[index] = store(TypeKind.LONG);
    }

    private void openSink() {
        if (program.sink() == Sink.SELECT) {
            field("positions", INTS);
            sink = store(TypeKind.REFERENCE);
            field("count", CD_int);
            cursor = store(TypeKind.INT);
            return;
        }
        field("totals", describe(RunningTotals.class)).getfield(describe(RunningTotals.class), "low", LONGS);
        sink = store(TypeKind.REFERENCE);
        openGroups();
        for (int i = 0; i < targets.length; i++) {
            int target = program.outputs().get(i).target();
            if (program.sink() == Sink.STORE) {
                element("results", LONGS, target);
                targets[i] = store(TypeKind.REFERENCE);
            } else if (program.sink() == Sink.SUM) {
                code.aload(sink).loadConstant(target).laload();
                targets[i] = store(TypeKind.LONG);
            }
        }
    }

    private void openGroups() {
        if (keyIds.length == 0) {
            field("groups", INTS);
        } else {
            keys("groups", INTS);
        }
        cursor = store(TypeKind.REFERENCE);
        for (int key = 0; key < keyIds.length; key++) {
            keys("ids", INTS.arrayType()).loadConstant(key).aaload();
            keyIds[key] = store(TypeKind.REFERENCE);
            keys("strides", INTS).loadConstant(key).iaload();
            keyStrides[key] = store(TypeKind.INT);
        }
    }

    /** Pushes the row's group, or returns from the kernel if it has none yet. */
    private CodeBuilder group() {
        if (keyIds.length == 0) {
            return code.aload(cursor).iload(row).iaload();
        }
        code.aload(cursor).aload(keyIds[0]).iload(row).iaload();
        for (int key = 1; key < keyIds.length; key++) {
            code.aload(keyIds[key])
                    .iload(row)
                    .iaload()
                    .iload(keyStrides[key])
                    .imul()
                    .iadd();
        }
        code.iaload();
        int known = store(TypeKind.INT);
        return code.iload(known)
                .ifThen(Opcode.IFEQ, unknown -> unknown.iload(row).ireturn())
                .iload(known)
                .iconst_1()
                .isub();
    }

    private void emitRow() {
        if (program.sink() == Sink.SUM_BY_GROUP) {
            updateGroup();
            return;
        }
        for (int i = 0; i < targets.length; i++) {
            Output output = program.outputs().get(i);
            int result = results[output.instruction()];
            int target = targets[i];
            switch (program.sink()) {
                case SELECT -> {
                    code.aload(sink).iload(cursor).iload(row).iastore();
                    code.iload(cursor).lload(result).l2i().iadd().istore(cursor);
                }
                case STORE -> code.aload(target).iload(row).lload(result).lastore();
                default -> {
                    apply(output.update(), () -> code.lload(target), output.instruction());
                    code.lstore(target);
                }
            }
        }
    }

    /** Computes all new totals before it writes one, so that an overflow leaves the row out whole. */
    private void updateGroup() {
        group().loadConstant(program.stride()).imul();
        int base = store(TypeKind.INT);
        for (int i = 0; i < targets.length; i++) {
            Output output = program.outputs().get(i);
            apply(output.update(), () -> total(base, output).laload(), output.instruction());
            targets[i] = store(TypeKind.LONG);
        }
        for (int i = 0; i < targets.length; i++) {
            total(base, program.outputs().get(i)).lload(targets[i]).lastore();
        }
    }

    private CodeBuilder total(int base, Output output) {
        return code.aload(sink).iload(base).loadConstant(output.target()).iadd();
    }

    private void closeSink() {
        if (program.sink() == Sink.SELECT) {
            code.aload(frame).iload(cursor).putfield(FRAME, "count", CD_int);
        } else if (program.sink() == Sink.SUM) {
            for (int i = 0; i < targets.length; i++) {
                code.aload(sink)
                        .loadConstant(program.outputs().get(i).target())
                        .lload(targets[i])
                        .lastore();
            }
        }
    }

    private void apply(Primitive primitive, Runnable left, int right) {
        code.loadConstant(DynamicConstantDesc.ofNamed(
                ConstantDescs.BSM_CLASS_DATA_AT,
                ConstantDescs.DEFAULT_NAME,
                FUNCTION,
                FUNCTIONS.indexOf(primitive.function())));
        left.run();
        code.lload(results[right])
                .invokeinterface(FUNCTION, "applyAsLong", MethodTypeDesc.of(CD_long, CD_long, CD_long));
    }

    private static void bit(CodeBuilder wordsAndIndex) {
        wordsAndIndex.invokestatic(describe(VectorKernel.class), "bit", MethodTypeDesc.of(CD_long, LONGS, CD_int));
    }

    private CodeBuilder field(String name, ClassDesc type) {
        return code.aload(frame).getfield(FRAME, name, type);
    }

    private CodeBuilder keys(String component, ClassDesc type) {
        return field("keys", KEYS).invokevirtual(KEYS, component, MethodTypeDesc.of(type));
    }

    private CodeBuilder element(String name, ClassDesc elementType, int index) {
        return field(name, elementType.arrayType()).loadConstant(index).aaload();
    }

    private int store(TypeKind kind) {
        int local = code.allocateLocal(kind);
        code.storeLocal(kind, local);
        return local;
    }

    private static ClassDesc describe(Class<?> type) {
        return ClassDesc.of(type.getName());
    }
}
