package dev.varve.expression.function;

import dev.varve.expression.kernel.Kernel;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The one declaration of a function, from which come its checks, its kernel and its line in the reference.
 *
 * @param name with its accessor or module, as in {@code str.upper} or {@code pd.to_datetime}
 * @param parameters in order, or null for a property such as {@code dt.year}, which takes no parentheses
 * @param gives how the reference names the result's type
 * @param binder makes the result's type and kernel from a call, once, when the expression is compiled
 */
public record FunctionDefinition(
        String name,
        Receiver receiver,
        @Nullable List<Parameter> parameters,
        String gives,
        String description,
        Function<FunctionCall, TypedKernel> binder) {

    static Builder method(Receiver receiver, String name, Parameter... parameters) {
        return new Builder(name, receiver, List.of(parameters), "");
    }

    static Builder property(Receiver receiver, String name) {
        return new Builder(name, receiver, null, "");
    }

    /** Whether the receiver is written as the first argument. */
    public boolean isModuleFunction() {
        return name.startsWith("pd.");
    }

    /** As it is written, with its parameters and their defaults. */
    public String signature() {
        String written = isModuleFunction() ? name : "." + name;
        return parameters == null
                ? written
                : parameters.stream().map(Parameter::declaration).collect(Collectors.joining(", ", written + "(", ")"));
    }

    record Builder(String name, Receiver receiver, @Nullable List<Parameter> parameters, String description) {
        Builder about(String sentences) {
            return new Builder(name, receiver, parameters, sentences);
        }

        FunctionDefinition gives(Type type, Function<FunctionCall, Kernel> kernel) {
            return gives(type.phrase(), call -> new TypedKernel(type, kernel.apply(call)));
        }

        /** For a function whose type depends on the call. */
        FunctionDefinition gives(String phrase, Function<FunctionCall, TypedKernel> binder) {
            return new FunctionDefinition(name, receiver, parameters, phrase, description, binder);
        }
    }
}
