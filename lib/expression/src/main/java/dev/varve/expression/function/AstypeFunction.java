package dev.varve.expression.function;

import dev.varve.expression.kernel.Durations;
import dev.varve.expression.kernel.Numbers;
import dev.varve.expression.kernel.PythonValues;
import dev.varve.expression.kernel.Timestamp;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Compiles {@code astype}, which knows its target types by their names in pandas. */
final class AstypeFunction {
    private static final List<String> NAMES = List.of(
            "str",
            "string",
            "int",
            "int64",
            "Int64",
            "int32",
            "Int32",
            "float",
            "float64",
            "Float64",
            "bool",
            "datetime64[ns]",
            "datetime64[us]",
            "datetime64[ms]",
            "datetime64[s]");

    private AstypeFunction() {}

    static TypedKernel convert(FunctionCall call) {
        String name = call.choice("dtype", NAMES);
        Type from = call.receiver().type();
        if (name.startsWith("str")) {
            return new TypedKernel(Type.TEXT, call.map(AstypeFunction::text));
        }
        boolean toTime = name.startsWith("datetime");
        if (toTime ? !from.mayBeText() && !from.isTime() : !Receiver.NUMBER.accepts(from)) {
            String remedy = toTime && from.isNumber()
                    ? " Write pd.to_datetime(..., unit='s'), with the number's unit."
                    : from == Type.DURATION ? " Take .dt.days or .dt.total_seconds() first." : "";
            throw call.mistake("dtype", "Can't convert " + from.phrase() + " to '" + name + "'." + remedy);
        }
        return switch (name) {
            case "bool" ->
                new TypedKernel(
                        Type.TRUTH,
                        call.map(value ->
                                value instanceof String text ? !text.isEmpty() : PythonValues.compare(value, 0L) != 0));
            case "float", "float64", "Float64" ->
                new TypedKernel(Type.NUMBER, call.numbers().map(number -> Numbers.toDecimal((Number) number)));
            case "datetime64[ns]" -> timestamps(call, ChronoUnit.NANOS);
            case "datetime64[us]" -> timestamps(call, ChronoUnit.MICROS);
            case "datetime64[ms]" -> timestamps(call, ChronoUnit.MILLIS);
            case "datetime64[s]" -> timestamps(call, ChronoUnit.SECONDS);
            default -> new TypedKernel(Type.INTEGER, call.map(Numbers::toInteger));
        };
    }

    private static String text(Object value) {
        if (value instanceof Timestamp time) {
            return time.printShort();
        }
        return value instanceof Duration duration ? Durations.printShort(duration) : PythonValues.text(value);
    }

    private static TypedKernel timestamps(FunctionCall call, ChronoUnit unit) {
        return new TypedKernel(
                Type.TIMESTAMP,
                call.map(value ->
                        Timestamp.isMissing(value) ? null : Timestamp.of(value).withoutOffset(unit)));
    }
}
