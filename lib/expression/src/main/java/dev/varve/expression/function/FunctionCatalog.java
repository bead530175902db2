package dev.varve.expression.function;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Every function of the language. */
public final class FunctionCatalog {
    private static final List<FunctionDefinition> FUNCTIONS = Stream.of(
                    TextFunctions.FUNCTIONS,
                    SearchFunctions.FUNCTIONS,
                    ValueFunctions.FUNCTIONS,
                    NumberFunctions.FUNCTIONS,
                    DateFunctions.FUNCTIONS,
                    ZoneFunctions.FUNCTIONS,
                    RoundingOfTimes.FUNCTIONS,
                    DurationFunctions.FUNCTIONS)
            .flatMap(List::stream)
            .toList();

    private FunctionCatalog() {}

    /** All functions, in the order in which the manual lists them. */
    public static List<FunctionDefinition> all() {
        return FUNCTIONS;
    }

    public static Optional<FunctionDefinition> find(String name) {
        return FUNCTIONS.stream()
                .filter(function -> function.name().equals(name))
                .findFirst();
    }
}
