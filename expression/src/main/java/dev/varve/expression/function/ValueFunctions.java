package dev.varve.expression.function;

import static dev.varve.expression.function.Member.method;
import static dev.varve.expression.function.Parameter.optional;
import static dev.varve.expression.function.Parameter.required;

import dev.varve.expression.function.Parameter.Kind;
import dev.varve.expression.kernel.Batch;
import dev.varve.expression.kernel.Failure;
import dev.varve.expression.kernel.Kernel;
import dev.varve.expression.kernel.Logic;
import dev.varve.expression.kernel.Lookup;
import dev.varve.expression.kernel.Timestamp;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The functions that convert, test and exchange whole values. */
final class ValueFunctions {
    private static final Parameter COND = required("cond", Kind.CONDITION);
    private static final Parameter OTHER = optional("other", Kind.VALUE, null);

    static final List<Member> MEMBERS = List.of(
            method(Receiver.ANY, "astype", required("dtype", Kind.TEXT))
                    .about("Converts to `'str'`, `'int'`, `'float'`, `'bool'` or `'datetime64[ns]'`.")
                    .gives("that type", Conversions::convert),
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
                            optional("value", Kind.CONSTANT, null))
                    .about("Exchanges whole values, given as old and new, as lists, or as a dictionary. Others stay.")
                    .gives("either's type", ValueFunctions::replace));

    private ValueFunctions() {}

    private static Kernel isIn(Call call) {
        Lookup listed = new Lookup();
        for (Object item : call.items("values")) {
            listed.put(like(call, item), true);
        }
        return call.receiver().kernel().map(value -> listed.get(value, false), listed.get(null, false));
    }

    private static Kernel between(Call call) {
        String inclusive = call.choice("inclusive", List.of("both", "neither", "left", "right"));
        boolean both = inclusive.equals("both");
        // The receiver runs once, or a chain of these calls would take exponential time.
        Term value = new Term(call.receiver().type(), Batch::held);
        Term above = Operators.binary(
                call.position("left"), both || inclusive.equals("left") ? ">=" : ">", value, call.term("left"));
        Term below = Operators.binary(
                call.position("right"), both || inclusive.equals("right") ? "<=" : "<", value, call.term("right"));
        Kernel test = Logic.and(above.kernel(), below.kernel());
        Kernel receiver = call.receiver().kernel();
        return batch -> test.run(batch.holding(receiver.run(batch)));
    }

    private static Term fill(Call call) {
        Term receiver = call.receiver();
        Term other = other(call, "value");
        // A missing number is a float in pandas, and so is what takes its place.
        Kernel filling = receiver.type() == Type.NUMBER
                ? other.kernel().map(value -> Logic.inPlaceOf(BigDecimal.ZERO, value))
                : other.kernel();
        return new Term(receiver.type().or(other.type()), Logic.fill(receiver.kernel(), filling));
    }

    private static Term keep(Call call, boolean wanted) {
        Term receiver = call.receiver();
        Term other = other(call, "other");
        return new Term(
                receiver.type().or(other.type()),
                Logic.keep(
                        receiver.kernel(),
                        call.term("cond").kernel(),
                        wanted,
                        other.kernel(),
                        receiver.type() == Type.NUMBER));
    }

    private static Term map(Call call) {
        Map<?, ?> entries = (Map<?, ?>) Objects.requireNonNull(call.value("func"));
        Type type = entries.values().stream().map(Type::of).reduce(Type.NONE, Type::or);
        // pandas keeps the entries in one column, where a decimal or a gap turns every number into a float.
        boolean decimals = type == Type.NUMBER || (type == Type.INTEGER && entries.containsValue(null));
        Lookup lookup = new Lookup();
        entries.forEach((key, value) ->
                lookup.put(like(call, key), decimals ? Logic.inPlaceOf(BigDecimal.ZERO, value) : value));
        boolean skipsNull = call.value("na_action") != null
                && call.choice("na_action", List.of("ignore")).equals("ignore");
        return new Term(
                type.isNumber() ? Type.NUMBER : type,
                call.receiver()
                        .kernel()
                        .map(value -> lookup.get(value, null), skipsNull ? null : lookup.get(null, null)));
    }

    private static Term replace(Call call) {
        Map<?, ?> pairs = pairs(call);
        Type type = pairs.values().stream()
                .map(value -> Type.of(like(call, value)))
                .reduce(call.receiver().type(), Type::or);
        Lookup lookup = new Lookup();
        pairs.forEach((old, value) -> lookup.put(like(call, old), like(call, value)));
        Object forNull = Logic.inPlaceOf(type == Type.NUMBER ? BigDecimal.ZERO : null, lookup.get(null, null));
        return new Term(
                type, call.receiver().kernel().map(value -> Logic.inPlaceOf(value, lookup.get(value, value)), forNull));
    }

    private static Map<?, ?> pairs(Call call) {
        if (call.value("to_replace") instanceof Map<?, ?> pairs) {
            if (call.value("value") != null) {
                throw call.mistake("value", "The dictionary already holds the new values. Leave this argument out.");
            }
            return pairs;
        }
        if (!call.isGiven("value") || call.value("value") instanceof Map) {
            throw call.mistake("value", "replace needs the new value too, as in .replace('old', 'new').");
        }
        List<?> olds = call.items("to_replace");
        List<?> news = call.value("value") instanceof List<?> list
                ? list
                : Collections.nCopies(olds.size(), call.value("value"));
        if (news.size() != olds.size()) {
            throw call.mistake("value", "There must be as many new values as old ones: " + olds.size() + ".");
        }
        Map<@Nullable Object, @Nullable Object> pairs = new LinkedHashMap<>();
        for (int i = 0; i < olds.size(); i++) {
            pairs.put(olds.get(i), news.get(i));
        }
        return pairs;
    }

    private static Term other(Call call, String name) {
        return call.value(name) instanceof Term term ? term : Term.constant(like(call, call.value(name)));
    }

    /** Next to timestamps, fixed text that is a timestamp counts as one. */
    private static @Nullable Object like(Call call, @Nullable Object constant) {
        if (call.receiver().type() != Type.TIMESTAMP || !(constant instanceof String)) {
            return constant;
        }
        try {
            return Timestamp.of(constant);
        } catch (Failure notATimestamp) {
            return constant;
        }
    }
}
