package dev.varve.expression.function;

import dev.varve.expression.kernel.Kernel;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The definition of a function. The checks of its calls, its kernel and its row in the manual's reference all come from
 * here.
 *
 * @param name with its accessor or module, as in {@code str.upper} or {@code pd.to_datetime}
 * @param parameters in order; null for an attribute such as {@code dt.year}, which takes no parentheses
 * @param gives how the reference names the result's type
 * @param binder builds the result's type and kernel for a call; it runs once, when the expression is compiled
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

    /** The function as it is written, with its parameters and their defaults: {@code .round(decimals=0)}. */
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
