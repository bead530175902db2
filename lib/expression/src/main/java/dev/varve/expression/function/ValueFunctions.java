package dev.varve.expression.function;

import static dev.varve.expression.function.FunctionDefinition.method;
import static dev.varve.expression.function.Parameter.optional;
import static dev.varve.expression.function.Parameter.required;

import dev.varve.expression.function.Parameter.Kind;
import dev.varve.expression.kernel.Conditionals;
import dev.varve.expression.kernel.ConstantMap;
import dev.varve.expression.kernel.InputBatch;
import dev.varve.expression.kernel.Kernel;
import dev.varve.expression.kernel.Timestamp;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The functions that convert, test and exchange whole values. */
final class ValueFunctions {
    private static final Parameter COND = required("cond", Kind.CONDITION);
    private static final Parameter OTHER = optional("other", Kind.VALUE, null);

    static final List<FunctionDefinition> FUNCTIONS = List.of(
            method(Receiver.ANY, "astype", required("dtype", Kind.TEXT))
                    .about("Converts to `'str'`, `'int'`, `'float'`, `'bool'` or `'datetime64[ns]'`.")
                    .gives("that type", AstypeFunction::convert),
            method(Receiver.ANY, "isna")
                    .about("Whether it is null. Empty text is not.")
                    .gives(Type.TRUTH, call -> call.receiver().kernel().map(value -> false, true)),
            method(Receiver.ANY, "notna")
                    .about("Whether it is not null.")
                    .gives(Type.TRUTH, call -> call.receiver().kernel().map(value -> true, false)),
            method(Receiver.SINGLE, "isin", required("values", Kind.LIST))
                    .about("Whether it is one of the listed values.")
                    .gives(Type.TRUTH, ValueFunctions::isIn),
            method(
                            Receiver.SINGLE,
                            "between",
                            required("left", Kind.VALUE),
                            required("right", Kind.VALUE),
                            optional("inclusive", Kind.TEXT, "both"))
                    .about(
                            "Whether it lies between the bounds, including `both`, `neither`, the `left` or the `right`.")
                    .gives(Type.TRUTH, ValueFunctions::between),
            method(Receiver.ANY, "fillna", required("value", Kind.VALUE))
                    .about("Takes `value` where it is null.")
                    .gives("either's type", ValueFunctions::fill),
            method(Receiver.ANY, "where", COND, OTHER)
                    .about("Keeps it where the condition holds, and takes `other` elsewhere.")
                    .gives("either's type", call -> keep(call, true)),
            method(Receiver.ANY, "mask", COND, OTHER)
                    .about("Takes `other` where the condition holds, and keeps it elsewhere.")
                    .gives("either's type", call -> keep(call, false)),
            method(Receiver.SINGLE, "map", required("func", Kind.DICTIONARY), optional("na_action", Kind.TEXT, null))
                    .about("Looks it up in a dictionary. A value that is not listed becomes null.")
                    .gives("the entries' type", ValueFunctions::map),
            method(
                            Receiver.SINGLE,
                            "replace",
                            required("to_replace", Kind.CONSTANT),
                            optional("value", Kind.CONSTANT, null),
                            optional("regex", Kind.TRUTH, false))
                    .about(
                            "Exchanges whole values, given as old and new, as lists, or as a dictionary. Others stay. `regex=True` replaces matches.")
                    .gives("either's type", ReplaceFunction::replace));

    private ValueFunctions() {}

    private static Kernel isIn(FunctionCall call) {
        ConstantMap listed = new ConstantMap();
        for (Object item : call.items("values")) {
            listed.put(call.asReceiverType(item), true);
        }
        return call.receiver().kernel().map(value -> listed.get(value, false), listed.get(null, false));
    }

    private static Kernel between(FunctionCall call) {
        String inclusive = call.choice("inclusive", List.of("both", "neither", "left", "right"));
        boolean both = inclusive.equals("both");
        // Both comparisons share one run of the receiver. Otherwise a chain of n calls would run it 2^n times.
        TypedKernel value = new TypedKernel(
                call.receiver().type(),
                InputBatch::sharedColumn,
                null,
                call.receiver().zone());
        TypedKernel above = Operators.binary(
                call.position("left"), both || inclusive.equals("left") ? ">=" : ">", value, call.operand("left"));
        TypedKernel below = Operators.binary(
                call.position("right"), both || inclusive.equals("right") ? "<=" : "<", value, call.operand("right"));
        Kernel test = Conditionals.and(above.kernel(), below.kernel());
        Kernel receiver = call.receiver().kernel();
        return batch -> test.run(batch.withSharedColumn(receiver.run(batch)));
    }

    private static TypedKernel fill(FunctionCall call) {
        TypedKernel receiver = call.receiver();
        TypedKernel other = other(call, "value");
        // A missing number is a float in pandas, and so is what takes its place.
        Kernel filling = receiver.type() == Type.NUMBER
                ? other.kernel().map(value -> Conditionals.inPlaceOf(BigDecimal.ZERO, value))
                : other.kernel();
        return either(receiver, other, Conditionals.fill(receiver.kernel(), filling));
    }

    private static TypedKernel keep(FunctionCall call, boolean wanted) {
        TypedKernel receiver = call.receiver();
        TypedKernel other = other(call, "other");
        return either(
                receiver,
                other,
                Conditionals.keep(
                        receiver.kernel(),
                        call.operand("cond").kernel(),
                        wanted,
                        other.kernel(),
                        receiver.type() == Type.NUMBER));
    }

    private static TypedKernel map(FunctionCall call) {
        Map<?, ?> entries = (Map<?, ?>) Objects.requireNonNull(call.value("func"));
        Type type = entries.values().stream().map(Type::of).reduce(Type.NONE, Type::or);
        // pandas keeps the entries in one column, where a decimal or a gap turns every number into a float.
        boolean decimals = type == Type.NUMBER || (type == Type.INTEGER && entries.containsValue(null));
        ConstantMap lookup = new ConstantMap();
        entries.forEach((key, value) -> lookup.put(
                call.asReceiverType(key), decimals ? Conditionals.inPlaceOf(BigDecimal.ZERO, value) : value));
        boolean skipsNull = call.value("na_action") != null
                && call.choice("na_action", List.of("ignore")).equals("ignore");
        return new TypedKernel(
                type.isNumber() ? Type.NUMBER : type,
                call.receiver()
                        .kernel()
                        .map(value -> lookup.get(value, null), skipsNull ? null : lookup.get(null, null)));
    }

    /** The argument that takes the receiver's place in some rows. Its timestamps are put in the receiver's zone. */
    private static TypedKernel other(FunctionCall call, String name) {
        if (!(call.value(name) instanceof TypedKernel typed)) {
            Object constant = call.value(name);
            boolean noTime =
                    call.receiver().type() == Type.DURATION && Long.valueOf(0).equals(constant);
            return TypedKernel.constant(noTime ? Duration.ZERO : call.asReceiverType(constant));
        }
        ZoneId zone = call.receiver().zone();
        return zone == null || typed.type() != Type.TIMESTAMP
                ? typed
                : new TypedKernel(
                        Type.TIMESTAMP,
                        typed.kernel()
                                .map(value -> value instanceof Timestamp time && time.offset() != null
                                        ? time.in(zone)
                                        : value));
    }

    private static TypedKernel either(TypedKernel receiver, TypedKernel other, Kernel kernel) {
        Type type = receiver.type().or(other.type());
        return type == Type.TIMESTAMP ? TypedKernel.zoned(receiver.zone(), kernel) : new TypedKernel(type, kernel);
    }
}
